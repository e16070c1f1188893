"""Puts the library and the tool into the wheel, and their sources into the source archive."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What cargo needs of the repository. A source archive has these in the folder `rust`.
SOURCES = (
    *("Cargo.toml", "Cargo.lock", "LICENSE", "README.md", "build.rs"),
    *("crates", "kernels", "packaging/headers", "src", "tests"),
)
# The tool finds the host library, and that its worker, by their places in this tree.
TREE = {
    "clblas": "bin/clblas",
    "libclBLAS.so": "lib/libclBLAS.so.2",
    "libclBLAS-host.so": "lib/libclBLAS-host.so.2",
    "host-worker": "lib/clblas/host-worker",
}


class RustHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root)
        workspace = package / "rust" if (package / "rust").is_dir() else package.parent
        if self.target_name == "sdist":
            build_data["force_include"] |= {str(workspace / it): f"rust/{it}" for it in SOURCES}
            return

        self.scratch = tempfile.TemporaryDirectory()
        built = self.build(workspace, Path(self.scratch.name))
        for name, place in TREE.items():
            if version == "editable":
                copy = package / "src/clblas" / place
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.unlink(missing_ok=True)
                shutil.copy(built / name, copy)
            else:
                build_data["force_include"][str(built / name)] = f"clblas/{place}"
        build_data["extra_metadata"][str(workspace / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def build(self, workspace: Path, scratch: Path) -> Path:
        """Gives a folder with the files of `TREE`."""
        cargo = shutil.which(os.environ.get("CARGO", "cargo"))
        if cargo is None:
            raise RuntimeError("Building clblas needs Rust: install it from https://rustup.rs")
        target = workspace / os.environ.get("CARGO_TARGET_DIR", "target")
        # Naming packages would change the dependencies' features, and so not reuse what make has built.
        subprocess.run([cargo, "build", "--release", "--locked", "--target-dir", target], cwd=workspace, check=True)
        # The rest is linked apart, so that nothing of make's is rewritten while it is in use.
        for name in "clblas", "libclBLAS.so", "libclblas_host.a", "libclblas_host_worker.a":
            (scratch / name).symlink_to(target / "release" / name)
        settings = {"RELEASE": str(scratch), "VERSION": self.metadata.version}
        subprocess.run(["sh", workspace / "crates/host/link.sh"], env=os.environ | settings, check=True)
        return scratch
