# make PREFIX=<installed tree> BUILD=<folder>        builds every example
# make PREFIX=<installed tree> BUILD=<folder> run    runs them and checks what they print

PREFIX ?= $(abspath ../build/stage)
BUILD  ?= $(abspath ../build/examples-c)
LIBDIR ?= $(PREFIX)/lib
CFLAGS ?= -O2
# For another platform: how to link the library, the ending of a program's name, and what runs it.
LINK_CLBLAS ?= -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(LIBDIR) -lclBLAS
SUFFIX ?=
EMULATOR ?=

FLAGS := -std=c99 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I$(PREFIX)/include
LIBS  := $(LINK_CLBLAS) -lOpenCL -lm

NAMES ?= $(sort $(basename $(wildcard *.c)))
PROGRAMS := $(NAMES:%=$(BUILD)/%)

.PHONY: all run
all: $(PROGRAMS:=$(SUFFIX)) $(PROGRAMS:=.expected)

run: all
	@set -e; for program in $(PROGRAMS); do \
	    echo "== $${program##*/}"; \
	    $(EMULATOR) $$program$(SUFFIX) > $$program.out; \
	    cat $$program.out; \
	    diff -u --strip-trailing-cr $$program.expected $$program.out; \
	done

$(PROGRAMS:=$(SUFFIX)): $(BUILD)/%$(SUFFIX): %.c $(BUILD)/example.o
	$(CC) $(FLAGS) $(CFLAGS) $^ $(LIBS) -o $@

$(BUILD)/example.o: support/example.c support/example.h $(wildcard $(PREFIX)/include/*.h) | $(BUILD)
	$(CC) $(FLAGS) $(CFLAGS) -c $< -o $@

# An example states its own output, in the comments that start with "//>".
$(BUILD)/%.expected: %.c | $(BUILD)
	@sed -n 's|^ *//> ||p' $< > $@

$(BUILD):
	mkdir -p $@
