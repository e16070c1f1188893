//! The build script. From the tables in `routines` and `enums` it writes the two headers, a line of
//! Rust for each C function and a line of C++ for each template's instance, and compiles the C++.

mod enums;
mod languages;
mod parameter;
mod precision;
mod routines;
mod targets;

use std::path::PathBuf;
use std::{env, fs, io};

use routines::ROUTINES;

fn main() -> io::Result<()> {
    targets::check().map_err(io::Error::other)?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::Error::other("cargo sets OUT_DIR"))?);
    let for_each_routine = |write: fn(_) -> String| ROUTINES.iter().map(write).collect::<String>();
    let header = |template: &str, enums: String, routines: String| {
        let template = template.replace("@opencl@", include_str!("../include/opencl.in").trim());
        template.replace("@enums@", enums.trim()).replace("@routines@", routines.trim())
    };
    let c = header(include_str!("../include/clblast_c.h.in"), enums::in_c(), for_each_routine(languages::c));
    let cxx =
        header(include_str!("../include/clblast.h.in"), enums::in_cxx(), for_each_routine(languages::cxx));
    fs::write(out.join("clblast_c.h"), c)?;
    fs::write(out.join("clblast.h"), cxx)?;
    fs::write(out.join("routines.rs"), for_each_routine(languages::rust))?;
    fs::write(out.join("routines.inc"), for_each_routine(languages::cxx_instances))?;

    println!("cargo::rerun-if-changed=src/templates.cpp");
    // Each compiler for Windows has C++ names and a library of its own, so only the C interface can be shared.
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        return Ok(());
    }
    cc::Build::new()
        .cpp(true)
        .std("c++11")
        // It throws nothing and only passes references on, so it needs no C++ library.
        .flag("-fno-exceptions")
        .cpp_link_stdlib(None)
        .warnings_into_errors(true)
        .define("CL_TARGET_OPENCL_VERSION", "120")
        .include(out)
        .file("src/templates.cpp")
        .compile("templates");
    Ok(())
}
