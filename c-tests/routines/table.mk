# The table of routines, as C.

TABLE := $(BUILD)/table/sizes.h $(BUILD)/table/routines.h

$(TABLE): $(BUILD)/table/%.h: routines/table.awk ../crates/tool/routines.txt
	@mkdir -p $(@D)
	awk -v part=$* -f $^ > $@
