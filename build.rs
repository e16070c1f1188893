//! Gives the shared library the name that programs linked against clBLAS ask for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libclBLAS.so.{}", env!("CARGO_PKG_VERSION_MAJOR"));
        // `dlclose` must leave the code mapped: exit hooks and the driver's callbacks still point into it.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
