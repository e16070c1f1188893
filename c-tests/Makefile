# The C suite. It knows the library only as the installed tree at PREFIX. README.md has the targets.

PREFIX ?= $(abspath ../build/stage)
BUILD  ?= $(abspath ../build/c-tests)
LIBDIR ?= $(PREFIX)/lib
CFLAGS ?= -O2 -g
JOBS   ?= 2
SOAK_SECONDS ?= 120
NETLIB_TESTERS ?= /usr/lib/$(shell $(CC) -print-multiarch)/blas

TEST_FOLDERS := kernels netlib solvers field contract extensions diagnostics abi
BRIDGE_SOURCES := netlib/bridge.c netlib/entry_points.c
TESTS := $(filter-out $(BRIDGE_SOURCES),$(foreach folder,$(TEST_FOLDERS),$(sort $(wildcard $(folder)/*.c))))

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
RIG := $(call objects,$(filter-out harness/runner.c,$(wildcard harness/*.c harness/linux/*.c routines/*.c problems/*.c interposer/*.c)))
CALLS := $(call objects,harness/check.c harness/device.c $(patsubst %,routines/%.c,call geometry precision routine))

STRICT := -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I$(PREFIX)/include
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE $(STRICT) -I. -I$(BUILD) -fPIC -MMD -MP $(CFLAGS)
SYSTEM_LIBS := -lOpenCL -lm -ldl -lpthread
RUNPATH := -Wl,--enable-new-dtags,-rpath,$(LIBDIR)
LIBS := -L$(LIBDIR) $(RUNPATH) -lclBLAS $(SYSTEM_LIBS)
HEADERS := $(wildcard $(PREFIX)/include/*.h)

PROGRAMS := suite soak kernel-tour bridge/libblas.so.3 prototypes-c99 prototypes-c++ legacy \
            client client-static client-stand-in client-dlopen bad-disk.so plugin.so
FACTS := clblas.tsv extensions.tsv undeclared.h

.PHONY: all test soak memcheck examples
.DELETE_ON_ERROR:
all: $(addprefix $(BUILD)/,$(PROGRAMS) $(FACTS) routines.tsv) examples

test: all
	$(BUILD)/suite --jobs=$(JOBS) $(ONLY)

soak: $(BUILD)/soak
	$(BUILD)/soak $(SOAK_SECONDS)

# Left out: tests that run the library in other processes, and those that measure memory.
memcheck: all $(BUILD)/suite-lsan
	LSAN_OPTIONS=suppressions=$(CURDIR)/harness/driver-leaks.supp:print_suppressions=0 \
	    $(BUILD)/suite-lsan --jobs=$(JOBS) $(ONLY) -netlib/ -kernels/ -abi/ -memory_stays_flat

examples:
	$(MAKE) -C ../examples-c PREFIX=$(PREFIX) LIBDIR=$(LIBDIR) BUILD=$(BUILD)/examples all

include routines/table.mk

$(BUILD)/objects/%.o: %.c | $(TABLE)
	@mkdir -p $(@D)
	$(COMPILE) -DNETLIB_TESTERS='"$(NETLIB_TESTERS)"' -c $< -o $@

# -rdynamic lets the interposer's functions take the place of the driver's.
$(BUILD)/suite $(BUILD)/suite-lsan: $(call objects,$(TESTS) harness/runner.c) $(RIG)
	$(CC) -rdynamic $(if $(filter %-lsan,$@),-fsanitize=leak) $^ $(LIBS) -o $@

$(BUILD)/soak: $(call objects,programs/soak.c) $(RIG)
	$(CC) -rdynamic $^ $(LIBS) -o $@

$(BUILD)/kernel-tour: $(call objects,programs/kernel_tour.c) $(RIG)
	$(CC) $^ $(LIBS) -o $@

ENTRY_POINTS := $(foreach letter,S D C Z,$(BUILD)/objects/netlib/entry_points_$(letter).o)
$(ENTRY_POINTS): $(BUILD)/objects/netlib/entry_points_%.o: netlib/entry_points.c | $(TABLE)
	@mkdir -p $(@D)
	$(COMPILE) -DIN_$* -c $< -o $@

$(BUILD)/bridge/libblas.so.3: $(call objects,netlib/bridge.c) $(ENTRY_POINTS) $(CALLS)
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-soname,$(@F),-Bsymbolic-functions,--no-undefined $^ $(LIBS) -o $@

$(addprefix $(BUILD)/,$(FACTS)): $(BUILD)/%: abi/% | $(BUILD)
	cp $< $@

$(BUILD)/routines.tsv: $(BUILD)/table/routines.tsv
	cp $< $@

$(BUILD)/prototypes.c: abi/prototypes.awk abi/clblas.tsv abi/extensions.tsv $(BUILD)/routines.tsv abi/constants.txt
	awk -f $^ > $@

$(BUILD)/legacy.c: abi/legacy.awk abi/clblas.tsv | $(BUILD)
	awk -f $^ > $@

$(BUILD)/prototypes-c99: $(BUILD)/prototypes.c $(HEADERS)
	$(CC) -std=c99 -pedantic $(STRICT) $< $(LIBS) -o $@

$(BUILD)/prototypes-c++: $(BUILD)/prototypes.c $(HEADERS)
	$(CXX) -std=c++11 $(STRICT) -x c++ $< $(LIBS) -o $@

$(BUILD)/legacy: $(BUILD)/legacy.c $(HEADERS)
	$(CC) -std=c99 -O0 $(STRICT) $< -o $@

$(BUILD)/stand-in/libclBLAS.so.2: programs/stand_in.c
	@mkdir -p $(@D)
	$(CC) $(STRICT) -shared -fPIC -Wl,-soname,$(@F) $< -o $@

$(BUILD)/bad-disk.so: programs/bad_disk.c | $(BUILD)
	$(CC) -D_GNU_SOURCE $(STRICT) -shared -fPIC $< -ldl -o $@

$(BUILD)/plugin.so: programs/plugin.c | $(BUILD)
	$(CC) $(STRICT) -shared -fPIC $< -o $@

# One program, with each way of reaching the library.
$(BUILD)/client: REACH = $(LIBS)
$(BUILD)/client-static: REACH = $(LIBDIR)/libclBLAS.a
$(BUILD)/client-stand-in: REACH = $(BUILD)/stand-in/libclBLAS.so.2
$(BUILD)/client-dlopen: REACH = -DLOAD_AT_RUN_TIME $(RUNPATH)
$(BUILD)/client-static: $(LIBDIR)/libclBLAS.a
$(BUILD)/client-stand-in: $(BUILD)/stand-in/libclBLAS.so.2
$(addprefix $(BUILD)/,$(filter client%,$(PROGRAMS))): programs/client.c $(HEADERS) | $(BUILD)
	$(CC) $(STRICT) $(CFLAGS) programs/client.c $(REACH) $(SYSTEM_LIBS) -o $@

$(BUILD):
	mkdir -p $@

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d)
