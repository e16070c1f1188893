# make             build, and stage an installed tree in build/stage
# make install     PREFIX, LIBDIR and DESTDIR are settable; make uninstall takes the same
# make headers     regenerate include/ after a change to src/capi

PREFIX ?= /usr/local
LIBDIR ?= lib
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

export VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
export RELEASE := $(CARGO_TARGET_DIR)/release

STAGE := $(CURDIR)/build/stage
SOURCES := Cargo.toml Cargo.lock build.rs $(shell find src $(wildcard kernels))

.PHONY: all install uninstall headers check-headers clean

all: build/staged

# With a stamp, `sudo make install` after `make` does not need cargo.
$(RELEASE)/built: $(SOURCES)
	$(CARGO) build --release --locked --target-dir "$(CARGO_TARGET_DIR)"
	@touch $@

build/staged: $(RELEASE)/built $(wildcard include/* packaging/*.* packaging/cmake/*)
	packaging/install.sh relocatable "" "$(STAGE)" lib
	@touch $@

install: $(RELEASE)/built
	packaging/install.sh install "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

uninstall:
	packaging/install.sh uninstall "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

# cbindgen reads the source with its macros expanded, which rustc only prints for a nightly flag.
build/headers: $(SOURCES) cbindgen.toml $(wildcard packaging/headers/*)
	rm -rf $@ && mkdir -p $@.new
	RUSTC_BOOTSTRAP=clBLAS $(CARGO) rustc --locked --lib --profile check --no-default-features \
		-- -Zunpretty=expanded >build/expanded.rs
	$(CARGO) run --locked --example headers --no-default-features --features headers build/expanded.rs $@.new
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
