//! Writes the exported routines from their table, gives the shared library the name that programs
//! linked against clBLAS ask for, and tells the linker where OpenCL is.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    name_the_library();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    link_the_loader_itself(&out)?;
    fs::write(out.join("exports.rs"), clblas_routines::exports(&clblas_routines::routines()))
}

/// `cl-sys` links with `-lOpenCL`, which needs a development package. This linker script names the loader's own
/// file instead. It is no `.so`, because `cargo run` would offer that to `dlopen`.
fn link_the_loader_itself(out: &Path) -> io::Result<()> {
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        fs::write(out.join("libOpenCL.a"), "INPUT(-l:libOpenCL.so.1)\n")?;
        println!("cargo::rustc-link-search=native={}", out.display());
    }
    Ok(())
}

fn name_the_library() {
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    let system = env::var("CARGO_CFG_TARGET_OS").expect("cargo sets it");
    let name = match system.as_str() {
        "linux" => format!("-soname,libclBLAS.so.{major}"),
        // An application's package holds no file with a version in its name.
        "android" => "-soname,libclBLAS.so".into(),
        "macos" => format!(
            "-install_name,@rpath/libclBLAS.{major}.dylib,-compatibility_version,{major},-current_version,{}",
            env!("CARGO_PKG_VERSION")
        ),
        _ => return,
    };
    // Cargo hands the flags for a cdylib on to every cdylib that depends on this crate. Those need their own
    // names, but like this one they must stay mapped after `dlclose`. See `sys::stay_loaded`.
    println!("cargo::rustc-link-arg=-Wl,{name}");
    if system != "macos" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
