# `make help` lists the targets. Those that run something install the system packages that they lack.

PREFIX ?= /usr/local
LIBDIR ?= lib
EXTENT ?= full
export CARGO ?= cargo
export CARGO_TARGET_DIR ?= target

export VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
export CLBLAST_VERSION := $(shell sed -n 's/^.define CLBLAST_VERSION_[A-Z]* //p' crates/clblast/include/clblast_c.h.in | paste -sd .)
export RELEASE := $(CARGO_TARGET_DIR)/release

STAGE := $(CURDIR)/build/stage
CLBLAST_STAGE := $(CURDIR)/build/stage-clblast
EXAMPLES := $(CURDIR)/build/examples-c
SOURCES := Cargo.toml Cargo.lock build.rs $(shell find src kernels crates)
IN_EXAMPLES := -C examples-c PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(EXAMPLES)"
INSTALL_PATHS := "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"
CROSS_PROFILE := $(if $(filter quick,$(EXTENT)),dev,release)
MAKEFLAGS += --no-print-directory

# A target that `make help` describes is a command, not a file.
MAKEFILES_WITH_HELP := Makefile tests/tests.mk bench/bench.mk
.PHONY: $(shell sed -n 's/^\([a-z-]*\):.* \#\# .*/\1/p' $(MAKEFILES_WITH_HELP))
# Prerequisites run in order, so that system packages come before the build.
.NOTPARALLEL:

##@ Build and try

all: build/staged ## Build everything, and lay it out as if installed in build/stage (the default)

demo: needs-demo all ## Run two examples and time a large product
	@$(MAKE) -s $(IN_EXAMPLES) $(EXAMPLES)/sgemm $(EXAMPLES)/sgemv
	build/examples-c/sgemm
	build/examples-c/sgemv
	build/stage/bin/clblas bench --peers none sgemm:2048

examples: needs-demo all ## Run every program in examples-c
	@$(MAKE) -s $(IN_EXAMPLES) run

headers: build/headers ## Regenerate include/ after a change to src/capi
	cp build/headers/*.h include/

clean: ## Remove all that was built or fetched
	rm -rf build
	$(CARGO) clean

help: ## Print this list
	@awk -f scripts/help.awk $(MAKEFILES_WITH_HELP)

##@ Install and package (PREFIX, LIBDIR and DESTDIR say where)

install: $(RELEASE)/built ## Install the libraries, the headers and the clblas tool
	packaging/install.sh install $(INSTALL_PATHS)

uninstall: ## Remove them again
	packaging/install.sh uninstall $(INSTALL_PATHS)

install-clblast: install ## Install all that, and the replacement for CLBlast
	packaging/install.sh install $(INSTALL_PATHS) clblast

uninstall-clblast: ## Remove the replacement for CLBlast
	packaging/install.sh uninstall $(INSTALL_PATHS) clblast

dist: $(RELEASE)/built ## Build a tarball and two .debs in build/dist
	packaging/dist.sh build/dist

dist-python: needs-python ## Build a manylinux wheel and a source archive in build/dist-python
	python/dist.sh build/dist-python

dist-windows: needs-dist-windows ## Cross-build a zip for 64-bit Windows in build/dist-windows
	packaging/windows/dist.sh $(CROSS_PROFILE)

build-arm: needs-arm ## Cross-build for 64-bit ARM Linux in build/arm
	packaging/arm/build.sh $(CROSS_PROFILE)

include tests/tests.mk bench/bench.mk

needs-%:
	@scripts/prerequisites.sh $*

# With a stamp, `sudo make install` after `make` does not need cargo.
$(RELEASE)/built: $(SOURCES)
	$(CARGO) build --release --locked
	$(CARGO) run --quiet --release --locked --package clblast --example clblast-headers $(RELEASE)/clblast-include
	crates/clblast/link.sh
	crates/host/link.sh
	@touch $@

build/staged: $(RELEASE)/built $(wildcard include/* packaging/*.* packaging/cmake/*)
	packaging/install.sh relocatable "" "$(STAGE)" lib
	packaging/install.sh relocatable "" "$(CLBLAST_STAGE)" lib clblas clblast
	@touch $@

# cbindgen reads the source with its macros expanded, which rustc only prints for a nightly flag. The second
# command has the variable too, because a change in it would have the macros' crates built again.
build/headers: export RUSTC_BOOTSTRAP = clBLAS
build/headers: $(SOURCES) $(wildcard packaging/headers/*)
	rm -rf $@ && mkdir -p $@.new
	$(CARGO) rustc --locked --package clblas-core --lib --profile check -- -Zunpretty=expanded >build/expanded.rs
	$(CARGO) run --locked --package clblas-core --example headers --features headers build/expanded.rs $@.new
	mv $@.new $@
