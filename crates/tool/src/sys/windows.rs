//! Windows.

use std::ffi::c_void;
use std::fs::Permissions;
use std::path::PathBuf;

pub const OPENBLAS_FILES: &[&str] = &["libopenblas.dll", "openblas.dll"];
pub const CLBLAST_FILES: &[&str] = &["clblast.dll"];
pub const CUDA_FILES: &[&str] = &["nvcuda.dll"];
pub const CUBLAS_FILES: &[&str] = &["cublas64_13.dll", "cublas64_12.dll"];
pub const CUSOLVER_FILES: &[&str] = &["cusolver64_12.dll", "cusolver64_11.dll"];

pub const CPU_DRIVER: &str = "Intel's CPU runtime for OpenCL";

/// There is no signal for it.
pub fn end_on_a_closed_pipe() {}

/// The heap has no such setting.
pub fn keep_freed_memory() {}

/// Only wanted for the version in a file's name, which a DLL does not have.
pub fn file_of(_: *const c_void) -> Option<PathBuf> {
    None
}

/// A new file has those of its folder.
pub fn public_permissions() -> Option<Permissions> {
    None
}
