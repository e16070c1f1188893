# make                 build, and stage an installed tree in build/stage; build/stage-clblast has libclblast too
# make demo            run two examples and time a large product
# make examples        run every example
# make bench-clblast   time what libclblast adds to a call
# make bench-host      time gemm through libclBLAS-host beside HOST_BLAS and NVBLAS, and NumPy's a @ b
# make test            run test-rust, test-verify, test-c, test-clblast, test-host and test-packages
# make test-python     lint the Python package, and test its wheel
# make test-rust-example  lint and run examples-rust
# make test-perfetto   load the profiler's timeline into Perfetto's trace processor
# make test-mpi        run ScaLAPACK's testers over libclBLAS-host on four local ranks
# make test-drivers    fetch other drivers and GPU compilers, and test on those in DRIVERS; EXTENT=quick is for CI
# make test-windows    test the zip for Windows under Wine; EXTENT=quick builds it unoptimised and runs less, for CI
# make test-arm        cross-build for 64-bit ARM Linux and run calls under qemu; EXTENT=quick builds unoptimised
# make check-platforms lint the code as it is compiled for macOS, Android and Windows
# make check-docs      check the manual's links and anchors
# make bench           time the standard rows, or what BENCH asks for, and hold them to the goals in GOALS
# make soak            run random calls from many threads for SOAK_SECONDS
# make memcheck        run the C suite under LeakSanitizer
# make install         PREFIX, LIBDIR and DESTDIR are settable; make uninstall takes the same
# make install-clblast the same, and the drop-in for CLBlast, which make uninstall-clblast removes
# make dist            build a tarball and two .debs in build/dist
# make dist-windows    cross-build a zip for 64-bit Windows in build/dist-windows
# make headers         regenerate include/ after a change to src/capi
#
# Targets that run something install the system packages that they lack. docs/reference/install.md has more.

PREFIX ?= /usr/local
LIBDIR ?= lib
GOALS ?= bench/goals.toml
EXTENT ?= full
HOST_BLAS ?= libblas.so.3
HOST_SIZE ?= 8192
export CARGO ?= cargo
export CARGO_TARGET_DIR ?= target

export VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
export CLBLAST_VERSION := $(shell sed -n 's/^.define CLBLAST_VERSION_[A-Z]* //p' crates/clblast/include/clblast_c.h.in | paste -sd .)
export RELEASE := $(CARGO_TARGET_DIR)/release

STAGE := $(CURDIR)/build/stage
CLBLAST_STAGE := $(CURDIR)/build/stage-clblast
EXAMPLES := $(CURDIR)/build/examples-c
SOURCES := Cargo.toml Cargo.lock build.rs $(shell find src kernels crates)
IN_C_TESTS := -C c-tests PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(CURDIR)/build/c-tests"
IN_EXAMPLES := -C examples-c PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(EXAMPLES)"
CROSS_PROFILE := $(if $(filter quick,$(EXTENT)),dev,release)
# Tests must not depend on the settings in the caller's shell.
WITHOUT_SETTINGS := env $(addprefix -u ,$(filter CLBLAS_%,$(.VARIABLES))) CLBLAS_TUNING_FILE=
MAKEFLAGS += --no-print-directory

.PHONY: all demo examples bench test test-rust test-verify test-c test-packages test-from-git soak memcheck \
	test-drivers needs-drivers bench-clblast test-clblast test-clblast-users install-clblast uninstall-clblast \
	bench-host test-host test-host-users test-mpi needs-host-users needs-mpi \
	test-python test-rust-example needs-python test-perfetto needs-perfetto \
	dist-windows test-windows build-arm test-arm check-platforms check-docs needs-dist-windows needs-windows needs-arm \
	install uninstall dist headers check-headers clean needs-demo needs-test needs-clblast-users
# Prerequisites are in order: packages come before the build, and each test has the machine to itself.
.NOTPARALLEL:

all: build/staged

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

needs-demo needs-test needs-clblast-users needs-drivers needs-host-users needs-mpi needs-python \
needs-perfetto needs-dist-windows needs-windows needs-arm:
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

build/clblast-overhead: crates/clblast/overhead.c build/staged
	$(CC) -O2 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I"$(CLBLAST_STAGE)/include" $< -o $@ \
		-L"$(CLBLAST_STAGE)/lib" -Wl,-rpath,'$$ORIGIN/stage-clblast/lib' -lclblast -lclBLAS -lOpenCL

bench-clblast: needs-demo build/clblast-overhead
	build/clblast-overhead

build/host-gemm: crates/host/bench/gemm.c build/staged
	$(CC) -O2 -Wall -Wextra -Werror $< -o $@ -ldl -lm

bench-host: needs-demo build/host-gemm
	build/host-gemm build/stage/lib/libclBLAS-host.so $(HOST_SIZE) $(HOST_BLAS) $(NVBLAS); status=$$?; \
	crates/host/bench/numpy.sh build/stage/bin/clblas $(HOST_SIZE) && exit $$status

# The last two run side by side, since each keeps one core busy and times nothing.
test: test-rust test-verify test-c test-host
	printf '%s\n' test-clblast test-packages | xargs -n 1 -P 2 $(MAKE)
	@echo "All tests passed."

# The library's own tests compile it once more, and are not worth the optimiser's minute.
test-rust: needs-test all
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --package clblas --lib \
		--config profile.release.package.clblas.opt-level=0
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --bins --test '*'

# In two processes, because PoCL compiles one kernel at a time in each.
test-verify: needs-test all
	printf '%s\n' s,d,h c,z | $(WITHOUT_SETTINGS) xargs -n 1 -P 2 build/stage/bin/clblas verify --precision

test-c: needs-test all
	$(MAKE) -s -j2 $(IN_C_TESTS) test

test-clblast: needs-test all build/clblast-overhead
	$(WITHOUT_SETTINGS) crates/clblast/tests/interface.sh

# TESTER_OPTIONS=-full_test gives CLBlast's testers their long form.
test-clblast-users: needs-clblast-users all
	$(WITHOUT_SETTINGS) crates/clblast/tests/testers.sh $(TESTER_OPTIONS)
	$(WITHOUT_SETTINGS) crates/clblast/tests/bindings.sh

test-host: needs-test all build/host-gemm
	printf 'crates/host/tests/%s.sh\n' behaviour guest | $(WITHOUT_SETTINGS) xargs -n 1 -P 2 sh

test-host-users: needs-host-users all
	$(WITHOUT_SETTINGS) crates/host/tests/netlib.sh
	$(WITHOUT_SETTINGS) crates/host/tests/wheels.sh

test-mpi: needs-mpi all
	$(WITHOUT_SETTINGS) crates/host/tests/scalapack.sh

test-python: needs-python all
	$(WITHOUT_SETTINGS) python/test.sh

test-rust-example: needs-test all
	$(WITHOUT_SETTINGS) examples-rust/test.sh

test-perfetto: needs-perfetto all
	$(WITHOUT_SETTINGS) tests/perfetto/test.sh

test-drivers: needs-drivers all
	$(WITHOUT_SETTINGS) driver-tests/run.sh $(EXTENT) $(DRIVERS)

test-windows: needs-windows dist-windows
	$(WITHOUT_SETTINGS) env -u CLBLAS_TUNING_FILE platforms/windows/with-wine.sh platforms/windows/test.sh $(EXTENT)

build-arm: needs-arm
	platforms/arm/build.sh $(CROSS_PROFILE)

test-arm: build-arm
	$(WITHOUT_SETTINGS) platforms/arm/test.sh

check-platforms:
	platforms/check.sh

check-docs:
	driver-tests/fetch.sh lychee
	build/drivers/lychee/bin/lychee --offline --include-fragments --no-progress *.md docs c-tests/README.md

test-packages: needs-test dist
	$(WITHOUT_SETTINGS) packaging/tests/packages.sh
	$(WITHOUT_SETTINGS) packaging/tests/clblast.sh

test-from-git: needs-test all
	$(WITHOUT_SETTINGS) packaging/tests/from-git.sh

soak memcheck: needs-test all
	$(WITHOUT_SETTINGS) $(MAKE) -s $(IN_C_TESTS) $@

dist: $(RELEASE)/built
	packaging/dist.sh build/dist

dist-windows: needs-dist-windows
	platforms/windows/dist.sh $(CROSS_PROFILE)

install: $(RELEASE)/built
	packaging/install.sh install "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

uninstall:
	packaging/install.sh uninstall "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

install-clblast: install
	packaging/install.sh install "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)" clblast

uninstall-clblast:
	packaging/install.sh uninstall "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)" clblast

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
