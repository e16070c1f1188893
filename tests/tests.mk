# The tests' part of the Makefile.

IN_C_TESTS := -C c-tests PREFIX="$(STAGE)" LIBDIR="$(STAGE)/lib" BUILD="$(CURDIR)/build/c-tests"
# Tests must not depend on the settings in the caller's shell.
WITHOUT_SETTINGS := env $(addprefix -u ,$(filter CLBLAS_%,$(.VARIABLES))) CLBLAS_TUNING_FILE=

##@ Test

test: test-rust test-verify test-c test-host ## Run the six suites below
	printf '%s\n' test-clblast test-packages | xargs -n 1 -P 2 $(MAKE)
	@echo "All tests passed."

# The library's own tests compile it once more, and are not worth the optimiser's minute.
test-rust: needs-test all ## The Rust tests of the library and of the clblas tool
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --package clblas --lib \
		--config profile.release.package.clblas.opt-level=0
	$(WITHOUT_SETTINGS) $(CARGO) test --release --locked --bins --test '*'

# In two processes, because PoCL compiles one kernel at a time in each.
test-verify: needs-test all ## clblas verify: every routine against a host reference
	printf '%s\n' s,d,h c,z | $(WITHOUT_SETTINGS) xargs -n 1 -P 2 build/stage/bin/clblas verify --precision

test-c: needs-test all ## The C suite; ONLY=text picks tests by name
	$(MAKE) -s -j2 $(IN_C_TESTS) test

test-clblast: needs-test all build/clblast-overhead ## libclblast: its symbols, headers, statuses and results
	$(WITHOUT_SETTINGS) crates/clblast/tests/interface.sh

test-host: needs-test all build/host-gemm ## libclBLAS-host and clblas run
	printf 'crates/host/tests/%s.sh\n' behaviour guest | $(WITHOUT_SETTINGS) xargs -n 1 -P 2 sh

test-packages: needs-test dist ## Programs built against the packages and make install
	$(WITHOUT_SETTINGS) tests/packages/packages.sh
	$(WITHOUT_SETTINGS) tests/packages/clblast.sh

##@ Test with other people's programs

test-clblast-users: needs-clblast-users all ## CLBlast's testers, pyclblast and pygpu; TESTER_OPTIONS=-full_test is longer
	$(WITHOUT_SETTINGS) crates/clblast/tests/testers.sh $(TESTER_OPTIONS)
	$(WITHOUT_SETTINGS) crates/clblast/tests/bindings.sh

test-host-users: needs-host-users all ## Netlib's, NumPy's and SciPy's tests over libclBLAS-host
	$(WITHOUT_SETTINGS) crates/host/tests/netlib.sh
	$(WITHOUT_SETTINGS) crates/host/tests/wheels.sh

test-mpi: needs-mpi all ## ScaLAPACK's testers over libclBLAS-host, on four local ranks
	$(WITHOUT_SETTINGS) crates/host/tests/scalapack.sh

test-python: needs-python all ## Lint the Python package, and test its wheel
	$(WITHOUT_SETTINGS) python/test.sh

test-rust-example: needs-test all ## Lint and run examples-rust
	$(WITHOUT_SETTINGS) examples-rust/test.sh

test-perfetto: needs-perfetto all ## Load the profiler's timeline into Perfetto
	$(WITHOUT_SETTINGS) tests/perfetto/test.sh

test-guides: needs-guides all ## Run the programs and commands of docs/guides, and compare their output
	$(WITHOUT_SETTINGS) tests/guides/test.sh

test-from-git: needs-test all ## Install the last commit from a fresh clone
	$(WITHOUT_SETTINGS) tests/packages/from-git.sh

##@ Test on other drivers and systems (EXTENT=quick runs less, as CI does)

test-drivers: needs-drivers all ## Fetch other OpenCL drivers and GPU compilers, and test on them; DRIVERS picks some
	$(WITHOUT_SETTINGS) tests/drivers/test.sh $(EXTENT) $(DRIVERS)

test-windows: needs-windows dist-windows ## Test the zip for Windows under Wine
	$(WITHOUT_SETTINGS) env -u CLBLAS_TUNING_FILE tests/windows/with-wine.sh tests/windows/test.sh $(EXTENT)

test-arm: build-arm ## Test the build for ARM under qemu
	$(WITHOUT_SETTINGS) tests/arm/test.sh

##@ Test at length (not in CI)

soak: needs-test all ## Make random calls from many threads for SOAK_SECONDS
	$(WITHOUT_SETTINGS) $(MAKE) -s $(IN_C_TESTS) soak

memcheck: needs-test all ## Run the C suite under LeakSanitizer
	$(WITHOUT_SETTINGS) $(MAKE) -s $(IN_C_TESTS) memcheck

##@ Check without a device

check-headers: build/headers ## Check that include/ is up to date
	@for header in build/headers/*.h; do \
		diff -u include/$${header##*/} $$header || { echo "include/ is stale: run make headers"; exit 1; }; \
	done

check-docs: ## Check the manual's links and anchors
	scripts/fetch.sh lychee
	build/drivers/lychee/bin/lychee --offline --include-fragments --no-progress *.md docs c-tests/README.md

check-platforms: ## Lint the code as it is compiled for macOS, Android and Windows
	scripts/lint-platforms.sh
