//! Links the libclBLAS that pkg-config finds.

fn main() -> Result<(), pkg_config::Error> {
    for folder in pkg_config::probe_library("clBLAS")?.link_paths {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    Ok(())
}
