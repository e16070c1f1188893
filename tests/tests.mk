# The tests' part of the Makefile.

PTXAS ?= $(CURDIR)/build/drivers/ptxas/nvidia/cu13/bin/ptxas
IN_C_TESTS := -C c-tests PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(CURDIR)/build/c-tests"
# Tests must not depend on the settings in the caller's shell.
WITHOUT_SETTINGS := env $(addprefix -u ,$(filter CLBLAS_%,$(.VARIABLES))) CLBLAS_TUNING_FILE=
BLAS_LEVELS := level1 level2 level3

# What EXTENT=quick leaves out, and EXTENT=slow runs. Most of it is slow because it compiles kernels that no other test needs.
SLOW_RUST_TESTS := the_rates_are_measured the_shapes_for_ a_routine_that_was_warmed the_first_run_of_an_lu
SLOW_C_TESTS := kernels/ $(addprefix field/,contexts failing_driver lesser_devices long_sums other_gpus proof \
	refused_kernels shapes specification workspace) $(addprefix solvers/,bands/zeros_and_ties_in crowding large lesser_devices memory info/every) \
	$(addprefix halves_to_floats/,every_engine the_gpu_style) complex_double
RUST_TESTS_quick := $(addprefix --skip=,$(SLOW_RUST_TESTS))
RUST_TESTS_slow := $(SLOW_RUST_TESTS)
C_TESTS_quick := $(addprefix -,$(SLOW_C_TESTS))
C_TESTS_slow := $(SLOW_C_TESTS)

##@ Test

# The first compiles most kernels, which the others then find in the driver's cache.
test: needs-test all ## Run the six suites below, the first three with EXTENT=quick
	@EXTENT=quick tests/run-suites.sh test-verify test-rust test-host test-packages test-clblast test-c

test-all: test ## Run make test, and then the rest of those three
	@EXTENT=slow tests/run-suites.sh test-c test-verify test-rust

# In two processes, because PoCL compiles one kernel at a time in each. The quick form runs the device's own kernels
# in every precision, and those for a GPU in one. Of the solvers it runs the device's own in double precision.
test-verify: needs-test all ## clblas verify: every routine on every engine, against a host reference
ifeq ($(EXTENT),quick)
	printf '%s\n' '$(BLAS_LEVELS) --one-pass -p s,d,h' '$(BLAS_LEVELS) --one-pass -p c,z' \
		'$(BLAS_LEVELS) --style gpu --quick -p s' 'solvers --one-pass -p d' | \
		$(WITHOUT_SETTINGS) xargs -L 1 -P 2 build/stage/bin/clblas verify --jobs 1
else
	printf '%s\n' s,d,h c,z | $(WITHOUT_SETTINGS) xargs -n 1 -P 2 build/stage/bin/clblas verify --precision
endif

# The unit tests of the library and of the tool compile each once more, and are not worth the optimiser's minute.
test-rust: needs-test all ## The Rust tests of the library and of the clblas tool
ifneq ($(EXTENT),slow)
	$(CARGO) test --release --locked --package clblas-routines --package clblas-host --lib
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --package clblas-core --lib \
		--config profile.release.package.clblas-core.opt-level=0
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --bins --config profile.release.package.clblas-tool.opt-level=0
endif
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --test '*' -- $(RUST_TESTS_$(EXTENT))

test-c: needs-test all ## The C suite; ONLY=text picks tests by name
	$(MAKE) -s -j2 $(IN_C_TESTS) test ONLY="$(ONLY) $(C_TESTS_$(EXTENT))"

test-clblast: needs-test all build/clblast-overhead ## libclblast: its symbols, headers, statuses and results
	$(WITHOUT_SETTINGS) crates/clblast/tests/interface.sh

test-host: needs-test all build/host-gemm ## libclBLAS-host and clblas run
	printf 'crates/host/tests/%s.sh\n' behaviour guest lapack | $(WITHOUT_SETTINGS) xargs -n 1 -P 2 sh

test-packages: needs-test dist ## Programs built against the packages and make install
	$(WITHOUT_SETTINGS) tests/packages/packages.sh
	$(WITHOUT_SETTINGS) tests/packages/clblast.sh

##@ Test with other people's programs

test-clblast-users: needs-clblast-users all ## CLBlast's testers, pyclblast and pygpu; TESTER_OPTIONS=-full_test is longer
	$(WITHOUT_SETTINGS) crates/clblast/tests/testers.sh $(TESTER_OPTIONS)
	$(WITHOUT_SETTINGS) crates/clblast/tests/bindings.sh

test-host-users: needs-host-users all ## Netlib's, NumPy's and SciPy's tests, and jobs in scikit-learn, over libclBLAS-host
	$(WITHOUT_SETTINGS) crates/host/tests/lapack-testers.sh
	$(WITHOUT_SETTINGS) crates/host/tests/netlib.sh
	$(WITHOUT_SETTINGS) crates/host/tests/wheels.sh

test-mpi: needs-mpi all ## ScaLAPACK's testers over libclBLAS-host, on four local ranks
	$(WITHOUT_SETTINGS) crates/host/tests/scalapack.sh

test-python: needs-python all ## Lint the Python package, and test its wheel
	$(WITHOUT_SETTINGS) python/test.sh

test-crate: needs-test ## The crate for Rust programs: its tests, its manual, and cargo package
	$(WITHOUT_SETTINGS) crates/rust/tests/crate.sh

test-rust-example: needs-test ## The Rust guide and examples, built outside the checkout from the last commit
	$(WITHOUT_SETTINGS) crates/rust/tests/from-git.sh

test-perfetto: needs-perfetto all ## Load the profiler's timeline into Perfetto
	$(WITHOUT_SETTINGS) tests/perfetto/test.sh

test-guides: needs-guides all ## Run the programs and commands of docs/guides, and compare their output
	$(WITHOUT_SETTINGS) tests/guides/test.sh

test-from-git: needs-clones all ## Install the last commit from a fresh clone
	$(WITHOUT_SETTINGS) tests/packages/from-git.sh

##@ Test on other drivers and systems (EXTENT=quick runs less, as CI does)

test-drivers: needs-drivers all ## Fetch other OpenCL drivers and GPU compilers, and test on them; DRIVERS picks some
	$(WITHOUT_SETTINGS) tests/drivers/test.sh $(EXTENT) $(DRIVERS)

test-windows: needs-windows dist-windows ## Test the zip for Windows under Wine
	$(WITHOUT_SETTINGS) env -u CLBLAS_TUNING_FILE tests/windows/with-wine.sh tests/windows/test.sh $(EXTENT)

test-arm: build-arm ## Test the build for ARM under qemu
	$(WITHOUT_SETTINGS) tests/arm/test.sh

##@ Test at length (not in CI)

test-host-languages: needs-languages all ## Jobs in R and Octave over libclBLAS-host
	$(WITHOUT_SETTINGS) crates/host/tests/languages.sh

soak: needs-test all ## Make random calls from many threads for SOAK_SECONDS
	$(WITHOUT_SETTINGS) $(MAKE) -s $(IN_C_TESTS) soak

memcheck: needs-test all ## Run the C suite under LeakSanitizer
	$(WITHOUT_SETTINGS) $(MAKE) -s $(IN_C_TESTS) memcheck

##@ Check without a device

lint: ## Check the Rust code's format, and run clippy
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	@# Alone, the library gets no features from its neighbours' dependencies.
	$(CARGO) check --locked --package clblas-core

check-ptx: needs-ptx ## Compile the tensor-core kernels with NVIDIA's assembler, which is fetched unless PTXAS names it
	command -v "$(PTXAS)" >/dev/null || scripts/fetch.sh ptxas
	PTXAS="$(PTXAS)" $(CARGO) test --release --locked --test ptx -- --ignored

check-headers: build/headers ## Check that include/ is up to date
	@for header in build/headers/*.h; do \
		diff -u include/$${header##*/} $$header || { echo "include/ is stale: run make headers"; exit 1; }; \
	done

check-docs: ## Check the manual's links and anchors
	scripts/fetch.sh lychee
	build/drivers/lychee/bin/lychee --offline --include-fragments --no-progress *.md docs c-tests/README.md

check-platforms: ## Lint the code as it is compiled for macOS, Android and Windows
	scripts/lint-platforms.sh
