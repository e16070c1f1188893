//! Writes the exported routines from their table, and gives the shared library the name that programs
//! linked against clBLAS ask for.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    name_the_library();
    let exports = clblas_routines::exports(&clblas_routines::routines());
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("exports.rs"), exports)
}

fn name_the_library() {
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    // With `nodelete`, `dlclose` leaves the code mapped. See `sys::stay_loaded`.
    let flags = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => format!("-soname,libclBLAS.so.{major},-z,nodelete"),
        // An application's package holds no file with a version in its name.
        Ok("android") => "-soname,libclBLAS.so,-z,nodelete".into(),
        Ok("macos") => format!(
            "-install_name,@rpath/libclBLAS.{major}.dylib,-compatibility_version,{major},-current_version,{}",
            env!("CARGO_PKG_VERSION")
        ),
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{flags}");
}
