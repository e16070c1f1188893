//! `cargo build --package clblas` is a documented way to get the C library. Cargo leaves a dependency's shared
//! library in `deps`, so this links to it from where it is looked for. A program that uses the crate gets no link.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // In the build of a program that depends on the crate, cargo gives this file a longer path.
    #[cfg(unix)]
    if file!().starts_with("crates/") {
        link_to_the_c_library();
    }
}

#[cfg(unix)]
fn link_to_the_c_library() {
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    let name = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => "libclBLAS.dylib",
        Ok("android" | "linux") => "libclBLAS.so",
        _ => return,
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    if let Some(profile) = out.ancestors().find(|folder| folder.join("deps").is_dir()) {
        // The crate itself builds without the link.
        let _ = fs::remove_file(profile.join(name));
        let _ = std::os::unix::fs::symlink(Path::new("deps").join(name), profile.join(name));
    }
}
