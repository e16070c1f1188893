# make                 build, and stage an installed tree in build/stage
# make demo            run two examples and time a large product
# make examples        run every example
# make test            run test-rust, test-verify, test-c and test-packages
# make bench           time the standard rows, or what BENCH asks for, and hold them to the goals in GOALS
# make soak            run random calls from many threads for SOAK_SECONDS
# make memcheck        run the C suite under LeakSanitizer
# make install         PREFIX, LIBDIR and DESTDIR are settable; make uninstall takes the same
# make dist            build a tarball and a .deb in build/dist
# make headers         regenerate include/ after a change to src/capi
#
# Targets that run something install the system packages that they lack. docs/install.md has more.

PREFIX ?= /usr/local
LIBDIR ?= lib
GOALS ?= bench/goals.toml
export CARGO ?= cargo
export CARGO_TARGET_DIR ?= target

export VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
export RELEASE := $(CARGO_TARGET_DIR)/release

STAGE := $(CURDIR)/build/stage
EXAMPLES := $(CURDIR)/build/examples-c
SOURCES := Cargo.toml Cargo.lock build.rs $(shell find src kernels crates)
IN_C_TESTS := -C c-tests PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(CURDIR)/build/c-tests"
IN_EXAMPLES := -C examples-c PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(EXAMPLES)"
# Tests must not depend on the settings in the caller's shell.
WITHOUT_SETTINGS := env $(addprefix -u ,$(filter CLBLAS_%,$(.VARIABLES))) CLBLAS_TUNING_FILE=
MAKEFLAGS += --no-print-directory

.PHONY: all demo examples bench test test-rust test-verify test-c test-packages test-from-git soak memcheck \
	install uninstall dist headers check-headers clean needs-demo needs-test
# Prerequisites are in order: packages come before the build, and each test has the machine to itself.
.NOTPARALLEL:

all: build/staged

# With a stamp, `sudo make install` after `make` does not need cargo.
$(RELEASE)/built: $(SOURCES)
	$(CARGO) build --release --locked
	@touch $@

build/staged: $(RELEASE)/built $(wildcard include/* packaging/*.* packaging/cmake/*)
	packaging/install.sh relocatable "" "$(STAGE)" lib
	@touch $@

needs-demo needs-test:
	@packaging/prerequisites.sh $(@:needs-%=%)

demo: needs-demo all
	@$(MAKE) -s $(IN_EXAMPLES) $(EXAMPLES)/sgemm $(EXAMPLES)/sgemv
	build/examples-c/sgemm
	build/examples-c/sgemv
	build/stage/bin/clblas bench --peers none sgemm:2048

examples: needs-demo all
	@$(MAKE) -s $(IN_EXAMPLES) run

bench: needs-demo all
	build/stage/bin/clblas bench --expect "$(GOALS)" $(BENCH)

test: test-rust test-verify test-c test-packages
	@echo "All tests passed."

test-rust: needs-test all
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked

test-verify: needs-test all
	$(WITHOUT_SETTINGS) build/stage/bin/clblas verify

test-c: needs-test all
	$(MAKE) -s -j2 $(IN_C_TESTS) test

test-packages: needs-test dist
	$(WITHOUT_SETTINGS) packaging/tests/packages.sh

test-from-git: needs-test all
	$(WITHOUT_SETTINGS) packaging/tests/from-git.sh

soak memcheck: needs-test all
	$(WITHOUT_SETTINGS) $(MAKE) -s $(IN_C_TESTS) $@

dist: $(RELEASE)/built
	packaging/dist.sh build/dist

install: $(RELEASE)/built
	packaging/install.sh install "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

uninstall:
	packaging/install.sh uninstall "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

# cbindgen reads the source with its macros expanded, which rustc only prints for a nightly flag.
build/headers: $(SOURCES) cbindgen.toml $(wildcard packaging/headers/*)
	rm -rf $@ && mkdir -p $@.new
	RUSTC_BOOTSTRAP=clBLAS $(CARGO) rustc --locked --package clblas --lib --profile check \
		-- -Zunpretty=expanded >build/expanded.rs
	$(CARGO) run --locked --package clblas --example headers --features headers build/expanded.rs $@.new
	mv $@.new $@

headers: build/headers
	cp build/headers/*.h include/

check-headers: build/headers
	@for header in build/headers/*.h; do \
		diff -u include/$${header##*/} $$header || { echo "include/ is stale: run make headers"; exit 1; }; \
	done

clean:
	rm -rf build
	$(CARGO) clean
