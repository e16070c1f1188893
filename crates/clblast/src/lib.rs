//! CLBlast's interface. It computes nothing: each function puts its arguments into clBLAS's terms,
//! calls `libclBLAS.so.2`, and puts the status into CLBlast's.
//!
//! `generate/routines.rs` is the table of routines, and `templates.cpp` the C++ layer.
//!
//! # Safety
//! Every function asks the same of its caller. A handle is null or a live OpenCL object. A pointer
//! is null or has as many elements as the other arguments say.

#![allow(non_snake_case, clippy::missing_safety_doc)]

mod argument;
mod flags;
mod kernels;
mod library;
mod routines;
mod status;
