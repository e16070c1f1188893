//! The shapes that we ship for other devices than this one.

use std::fmt::Write;

use clBLAS::cl::Report;
use clBLAS::device::Capabilities;
use clBLAS::kernel::{Shape, Target};
use clBLAS::model::{Precision, Style};
use clBLAS::ops::kernels;

use crate::{clblas, clblas_in};

fn device(
    is_gpu: bool,
    vector_bytes: usize,
    is_arm_cpu: bool,
    max_group_size: usize,
    local_bytes: usize,
) -> Capabilities {
    Capabilities::new(Report {
        is_gpu,
        vector_bytes,
        is_arm_cpu,
        max_group_size,
        local_bytes,
        has_doubles: true,
        ..Report::default()
    })
}

#[test]
fn every_shipped_shape_is_legal_on_its_device() {
    let cpus = [(64, false), (32, false), (16, false), (16, true)]
        .map(|(bytes, is_arm_cpu)| device(false, bytes, is_arm_cpu, 1024, 32 << 10));
    let gpus = [(1024, 48 << 10), (256, 32 << 10), (64, 16 << 10), (1, 4 << 10)]
        .map(|(items, bytes)| device(true, 4, false, items, bytes));
    let mut faults = Vec::new();
    for (device, style) in cpus.iter().chain(&gpus).flat_map(|device| Style::ALL.map(|style| (device, style)))
    {
        for (kernel, precision) in
            kernels().iter().flat_map(|kernel| Precision::ALL.map(|precision| (kernel, precision)))
        {
            let on = Target { style, precision, device };
            let description = kernel.on(on);
            if description.is_used {
                let verdict = description.check(description.fitted(on, device.max_group_size), on);
                let room = (device.max_group_size, device.local_bytes);
                faults.extend(
                    verdict
                        .err()
                        .map(|why| format!("{} {precision:?} {style:?} {room:?}: {why}", kernel.name)),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Runs this device with another processor's shapes, through a tuning file.
fn verify_with_shapes_of(other: &Capabilities, precision: Precision, routines: &[&str]) {
    let heading = clblas(&["verify", "saxpy:1"]).success();
    let name = heading.split_once(", driver").unwrap().0;
    let (on, letter) = (Target { style: Style::Cpu, precision, device: other }, precision.letter());
    let mut text = "version = 1\n".to_owned();
    // A file cannot change a kernel that has only one shape on each device.
    let has_choices = |choices: [&[usize]; 6]| choices.iter().any(|values| !values.is_empty());
    for kernel in
        kernels().iter().filter(|kernel| kernel.on(on).is_used && has_choices(kernel.on(on).choices))
    {
        writeln!(text, "[device.\"{name}\".cpu.{}.{letter}]", kernel.name).unwrap();
        for (field, value) in Shape::FIELDS.iter().zip(kernel.on(on).shape) {
            writeln!(text, "{field} = {value}").unwrap();
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let environment = [("CLBLAS_TUNING_FILE", file.path().to_str().unwrap())];
    let run = clblas_in(&environment, &[&["verify", "--style", "cpu"], routines].concat());
    assert_eq!(run.stderr, "");
    run.success();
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
