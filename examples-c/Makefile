# make PREFIX=<installed tree> BUILD=<folder>        builds every example
# make PREFIX=<installed tree> BUILD=<folder> run    runs them and checks what they print

PREFIX ?= $(abspath ../build/stage)
BUILD  ?= $(abspath ../build/examples-c)
LIBDIR ?= $(PREFIX)/lib
CFLAGS ?= -O2

FLAGS := -std=c99 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I$(PREFIX)/include
LIBS  := -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(LIBDIR) -lclBLAS -lOpenCL -lm

PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard *.c)))

.PHONY: all run
all: $(PROGRAMS) $(PROGRAMS:=.expected)

run: all
	@set -e; for program in $(PROGRAMS); do \
	    echo "== $${program##*/}"; \
	    $$program > $$program.out; \
	    cat $$program.out; \
	    diff -u $$program.expected $$program.out; \
	done

$(PROGRAMS): $(BUILD)/%: %.c $(BUILD)/example.o
	$(CC) $(FLAGS) $(CFLAGS) $^ $(LIBS) -o $@

$(BUILD)/example.o: support/example.c support/example.h $(wildcard $(PREFIX)/include/*.h) | $(BUILD)
	$(CC) $(FLAGS) $(CFLAGS) -c $< -o $@

# An example states its own output, in the comments that start with "//>".
$(BUILD)/%.expected: %.c | $(BUILD)
	@sed -n 's|^ *//> ||p' $< > $@

$(BUILD):
	mkdir -p $@
