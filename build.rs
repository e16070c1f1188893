//! Gives the shared library the name that programs linked against clBLAS ask for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    // With `nodelete`, `dlclose` leaves the code mapped. See `sys::stay_loaded`.
    let flags = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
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
