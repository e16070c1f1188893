#!/bin/sh
# Installs the last commit as a new user would, which shows that nothing it needs is uncommitted.
built=$(realpath "$RELEASE")
. tests/packages/common.sh

# The compiled dependencies are reused. The project's own code is built again, from the clone, and not optimised.
export CARGO_TARGET_DIR="$scratch/target"
mkdir -p target/release
cp -a "$built/.fingerprint" "$built/build" target/release
mkdir target/release/deps
find "$built/deps" -name 'lib*' ! -name 'libclBLAS*' -exec cp -a -t target/release/deps {} +
find "$built/deps" -name '*.d' -exec cp -a -t target/release/deps {} +
mkdir .cargo
printf 'profile.release.package.%s.opt-level = 0\n' clblas-core clblas-tool clblas-host clblas-host-common \
    clblas-host-worker clblast >.cargo/config.toml

echo "== make install from a fresh clone"
git clone --quiet "$checkout" clone
quietly make -C clone install PREFIX="$scratch/installed"
rm -rf clone
check_tree "$scratch/installed" "$scratch/installed/lib"

echo "== cargo install --git"
quietly "${CARGO:-cargo}" install --config .cargo/config.toml --locked --root cargo-root --git "file://$checkout" \
    --rev "$(git -C "$checkout" rev-parse HEAD)"
check_tool cargo-root/bin/clblas

# check_pip_install WHAT. pip builds under TMPDIR, where cargo finds the configuration above.
check_pip_install() {
    TMPDIR=$scratch quietly env/bin/pip install --no-compile --no-cache-dir "$1" numpy==2.4.6 pyopencl==2026.1.5
    quietly env/bin/python "$checkout/python/examples/conjugate_gradients.py"
    quietly env/bin/clblas run --report true
    check_tool env/bin/clblas
    quietly env/bin/pip uninstall --yes clblas
}
"${SYSTEM_PYTHON:-/usr/bin/python3}" -m venv env

echo "== pip install from the git URL"
check_pip_install "git+file://$checkout@$(git -C "$checkout" rev-parse HEAD)#subdirectory=python"

echo "== pip install from the source archive"
quietly env/bin/pip install --no-compile hatchling==1.33.0
(cd "$checkout/python" && "$scratch/env/bin/python" -B -m hatchling build --target sdist --directory "$scratch" >/dev/null)
check_pip_install clblas-*.tar.gz
