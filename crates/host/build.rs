//! Compiles the library's entry points, which are in C because Rust cannot ask for a return address.

fn main() {
    println!("cargo::rerun-if-changed=src/doors.c");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Octave's error handler throws through the BLAS, and so through these functions.
        cc::Build::new().file("src/doors.c").flag("-fexceptions").warnings_into_errors(true).compile("doors");
    }
}
