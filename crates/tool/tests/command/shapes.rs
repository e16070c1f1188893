//! The shapes that we ship for other devices than this one.

use std::fmt::Write;
use std::process::Command;

use clBLAS::cl::DeviceInfo;
use clBLAS::kernel::{Catalogue, Kernel, Shape};
use clBLAS::model::{Precision, Style};

use crate::clblas;

fn device(
    is_gpu: bool,
    vector_bytes: usize,
    is_arm: bool,
    max_group_size: usize,
    local_bytes: usize,
) -> DeviceInfo {
    DeviceInfo {
        is_gpu,
        vector_bytes,
        is_arm,
        max_group_size,
        local_bytes,
        has_doubles: true,
        ..DeviceInfo::default()
    }
}

#[test]
fn every_shipped_shape_is_legal_on_its_device() {
    let cpus = [(64, false), (32, false), (16, false), (16, true)]
        .map(|(bytes, is_arm)| device(false, bytes, is_arm, 1024, 32 << 10));
    let gpus = [(1024, 48 << 10), (256, 32 << 10), (64, 16 << 10), (1, 4 << 10)]
        .map(|(items, bytes)| device(true, 4, false, items, bytes));
    for (device, style) in cpus.iter().chain(&gpus).flat_map(|device| Style::ALL.map(|style| (device, style)))
    {
        let catalogue = Catalogue::shipped(device, style);
        for (kernel, precision) in
            Kernel::ALL.into_iter().flat_map(|kernel| Precision::ALL.map(|precision| (kernel, precision)))
        {
            if kernel.is_used(style, precision, device) {
                let verdict = kernel.check(catalogue.shape(kernel, precision), style, precision, device);
                assert_eq!(verdict, Ok(()), "{kernel:?} {precision:?} {style:?} on {device:?}");
            }
        }
    }
}

/// Runs this device with another processor's shapes, through a tuning file.
fn verify_with_shapes_of(other: &DeviceInfo, precision: Precision, routines: &[&str]) {
    let heading = clblas(&["verify", "saxpy:1"]).success();
    let name = heading.split_once(", driver").unwrap().0;
    let (catalogue, letter) = (Catalogue::shipped(other, Style::Cpu), precision.letter());
    let mut text = "version = 1\n".to_owned();
    for kernel in [
        Kernel::Map,
        Kernel::Dot,
        Kernel::Matvec,
        Kernel::MatvecTransposed,
        Kernel::MatvecShortTransposed,
        Kernel::RankUpdate,
        Kernel::Trsm,
        Kernel::Direct,
        Kernel::Vector,
    ] {
        writeln!(text, "[device.\"{name}\".cpu.{}.{letter}]", kernel.name()).unwrap();
        for (field, value) in Shape::FIELDS.iter().zip(catalogue.shape(kernel, precision).values()) {
            writeln!(text, "{field} = {value}").unwrap();
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_clblas"))
        .args(["verify", "--style", "cpu"])
        .args(routines)
        .env("CLBLAS_TUNING_FILE", file.path())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn the_shapes_for_avx2_give_right_results() {
    let avx2 = device(false, 32, false, 1024, 32 << 10);
    verify_with_shapes_of(&avx2, Precision::ComplexSingle, &["cgemm", "cgemv", "ctrsm", "caxpy", "cdotc"]);
    verify_with_shapes_of(&avx2, Precision::Single, &["sgemm"]);
    verify_with_shapes_of(&avx2, Precision::Double, &["dgbmv", "dsyr2"]);
}

#[test]
fn the_shapes_for_neon_give_right_results() {
    let neon = device(false, 16, true, 1024, 32 << 10);
    verify_with_shapes_of(&neon, Precision::ComplexSingle, &["cgemm"]);
    verify_with_shapes_of(&neon, Precision::Double, &["dgemm", "dgemv", "dger", "dtrsm", "daxpy", "ddot"]);
}
