# The table of routines: as C, and as a list of the prototypes that it puts into clBLAS-ext.h and clBLAS-solvers.h.

TABLE := $(addprefix $(BUILD)/table/,sizes.h routines.h routines.tsv)
CARGO ?= cargo

$(BUILD)/table/sizes.h: $(shell find ../crates/routines -type f)
	cd .. && $(CARGO) run --quiet --release --locked --example c-suite-table $(abspath $(@D))

# The same command writes these.
$(BUILD)/table/routines.h $(BUILD)/table/routines.tsv: $(BUILD)/table/sizes.h ;
