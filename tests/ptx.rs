//! Compiles the kernels that hold PTX, and assembles them for Hopper, on a machine without a GPU.
//! It needs clang, libclc, and the path of NVIDIA's `ptxas` in `PTXAS`.

use std::path::Path;
use std::process::Command;

use clBLAS::cl::Report;
use clBLAS::device::Capabilities;
use clBLAS::kernel::{Entry, Source, Target};
use clBLAS::model::{Precision, Style};
use clBLAS::ops::kernels;

fn hopper() -> Capabilities {
    Capabilities::new(Report {
        vendor_id: 0x10DE,
        language_version: (1, 2),
        is_gpu: true,
        max_group_size: 1024,
        local_bytes: 48 << 10,
        has_doubles: true,
        compute_capability: Some((9, 0)),
        ..Report::default()
    })
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}:\n{text}");
    text
}

fn libclc() -> String {
    let files = run(Command::new("dpkg").args(["-S", "nvptx64--nvidiacl.bc"]));
    files.lines().next().and_then(|line| line.split_once(": ")).expect("libclc's file").1.to_owned()
}

/// Returns the PTX text, and what `ptxas` said of it.
fn assemble(name: &str, source: &Source, entry: &Entry) -> (String, String) {
    let path = |ending| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{ending}"));
    std::fs::write(path("cl"), &source.text).unwrap();
    run(Command::new("clang")
        .args("-x cl -cl-no-stdinc -O3 -S -Werror -Wno-linker-warnings -Wno-pass-failed -target nvptx64--nvidiacl -march=sm_80".split(' '))
        .args(["-Xclang", "-finclude-default-header", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", &libclc()])
        .args(source.options.split_whitespace().filter(|option| !option.starts_with("-cl-nv")))
        .arg(path("cl"))
        .arg("-o")
        .arg(path("ptx")));

    // This clang knows no Hopper, so the header is made to say what NVIDIA's compiler would.
    let header = |line: &str| match line.split(' ').next() {
        Some(".version") => ".version 8.3\n".to_owned(),
        Some(".target") => ".target sm_90, texmode_independent\n".to_owned(),
        _ => format!("{line}\n"),
    };
    let mut ptx: String = std::fs::read_to_string(path("ptx")).unwrap().lines().map(header).collect();
    if let Some(edit) = entry.edit {
        ptx = String::from_utf8(edit(ptx.as_bytes()).unwrap()).unwrap();
    }
    std::fs::write(path("ptx"), &ptx).unwrap();
    let ptxas = std::env::var("PTXAS").expect("PTXAS must name NVIDIA's assembler");
    let report =
        run(Command::new(ptxas).args(["-arch=sm_90a", "-v", "-o"]).arg(path("cubin")).arg(path("ptx")));
    (ptx, report)
}

#[test]
#[ignore = "needs clang, libclc and ptxas"]
fn hopper_kernels_assemble() {
    let device = hopper();
    for kernel in
        kernels().iter().filter(|kernel| ["tensor", "tensor_small", "trsv", "matvec"].contains(&kernel.name))
    {
        for precision in Precision::ALL {
            let on = Target { style: Style::Gpu, precision, device: &device };
            let description = kernel.on(on);
            if !description.is_used {
                continue;
            }
            let (entry, shape) = (&description.main, description.fitted(on, device.max_group_size));
            let source = Source::new(&description, entry, shape, description.group_size(entry, shape), on);
            let name = format!("{}_{}", kernel.name, precision.letter());
            let (ptx, report) = assemble(&name, &source, entry);

            let instruction = match kernel.name {
                "trsv" => "ld.acquire.gpu",
                "matvec" => "atom.acq_rel.gpu",
                _ if precision.is_double() => "mma.sync.aligned.m16n8k4",
                _ => "wgmma.mma_async",
            };
            assert!(
                ptx.lines().any(|line| line.trim_start().starts_with(instruction)),
                "{name} has no {instruction}"
            );
            assert!(!report.contains("Performance Loss"), "{name}: {report}");
        }
    }
}
