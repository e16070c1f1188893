# The benchmarks' part of the Makefile.

GOALS ?= bench/goals.toml
HOST_BLAS ?= libblas.so.3
HOST_SIZE ?= 8192
PYTHON ?= python3

##@ Measure

bench: needs-demo all ## Time the standard calls, or those in BENCH, against the goals in GOALS
	build/stage/bin/clblas bench --expect "$(GOALS)" $(BENCH)

bench-clblast: needs-demo build/clblast-overhead ## Time what libclblast adds to a call
	build/clblast-overhead

bench-rust: needs-demo ## Time what the crate for Rust programs adds to a call
	$(CARGO) bench --locked --package clblas --bench overhead

bench-host: needs-demo build/host-gemm ## Time gemm through libclBLAS-host beside HOST_BLAS and NVBLAS, and jobs of NumPy and SciPy
	build/host-gemm build/stage/lib/libclBLAS-host.so $(HOST_SIZE) $(HOST_BLAS) $(NVBLAS); status=$$?; \
	$(PYTHON) crates/host/bench/jobs.py build/stage/bin/clblas $(HOST_SIZE) && exit $$status

build/clblast-overhead: crates/clblast/overhead.c build/staged
	$(CC) -O2 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I"$(CLBLAST_STAGE)/include" $< -o $@ \
		-L"$(CLBLAST_STAGE)/lib" -Wl,-rpath,'$$ORIGIN/stage-clblast/lib' -lclblast -lclBLAS -lOpenCL

build/host-gemm: crates/host/bench/gemm.c build/staged
	$(CC) -O2 -Wall -Wextra -Werror $< -o $@ -ldl -lm
