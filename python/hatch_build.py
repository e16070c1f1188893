"""Builds the library with cargo and puts it into the wheel."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).parent
        cargo = shutil.which(os.environ.get("CARGO", "cargo"))
        if cargo is None:
            raise RuntimeError("Building clblas needs Rust: install it from https://rustup.rs")
        target = checkout / os.environ.get("CARGO_TARGET_DIR", "target")
        # Naming one package would change the dependencies' features, and so not reuse what make has built.
        subprocess.run(
            [cargo, "build", "--release", "--locked", "--lib", "--target-dir", target], cwd=checkout, check=True
        )

        library = target / "release/libclBLAS.so"
        if version == "editable":
            shutil.copy(library, Path(self.root, "src/clblas/libclBLAS.so.2"))
            return
        build_data["force_include"][str(library)] = "clblas/libclBLAS.so.2"
        build_data["extra_metadata"][str(checkout / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
