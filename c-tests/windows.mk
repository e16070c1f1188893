# The portable part of the C suite, and the tests in windows/, built with MinGW against the unpacked zip at PREFIX.
# OPENCL holds the folder CL and the loader's import library. tests/windows/test.sh sets these, and CC.

CFLAGS ?= -O1

LINUX_ONLY := field/address_space.c field/compiler.c field/disk_cache.c field/environment.c \
              kernels/oclgrind.c kernels/ragged_ends.c kernels/strict_compiler.c solvers/lapack.c
TESTS := $(filter-out $(LINUX_ONLY),$(wildcard $(addsuffix /*.c,kernels solvers field contract extensions diagnostics windows)))
RIG := $(wildcard harness/*.c harness/windows/*.c routines/*.c problems/*.c interposer/*.c)

STRICT := -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I$(PREFIX)/include -I$(OPENCL)
IMPORT_LIBRARY := $(PREFIX)/lib64/import/clBLAS.lib
LIBS := -static -L$(OPENCL) -lOpenCL

.PHONY: all
.DELETE_ON_ERROR:
all: $(addprefix $(BUILD)/,suite.exe client.exe client-dlopen.exe late-teardown.dll)

include routines/table.mk

$(BUILD)/objects/%.o: %.c | $(TABLE)
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE $(STRICT) -include harness/windows/posix.h -I. -I$(BUILD) -MMD -MP $(CFLAGS) -c $< -o $@

# The interposer's functions are looked up among the exports. The stack is as large as on Linux.
$(BUILD)/suite.exe: $(patsubst %.c,$(BUILD)/objects/%.o,$(TESTS) $(RIG)) $(IMPORT_LIBRARY)
	$(CC) -Wl,--export-all-symbols,--stack,8388608 $^ $(LIBS) -lpthread -o $@

$(BUILD)/client.exe: programs/client.c $(IMPORT_LIBRARY) | $(TABLE)
	$(CC) $(STRICT) $(CFLAGS) $^ $(LIBS) -o $@

$(BUILD)/client-dlopen.exe: programs/client.c | $(TABLE)
	$(CC) $(STRICT) $(CFLAGS) -DLOAD_AT_RUN_TIME $^ $(LIBS) -o $@

$(BUILD)/late-teardown.dll: programs/late_teardown.c $(IMPORT_LIBRARY) | $(TABLE)
	$(CC) $(STRICT) $(CFLAGS) -shared $^ $(LIBS) -o $@

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d)
