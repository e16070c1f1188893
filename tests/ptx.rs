//! Compiles the kernels that hold PTX, and assembles them for each of NVIDIA's GPUs that gets them, on a machine without a GPU.
//! The solvers' kernels are assembled too, since none has run on such a GPU.
//! It needs clang, libclc, and the path of NVIDIA's `ptxas` in `PTXAS`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use clBLAS::cl::Report;
use clBLAS::device::Capabilities;
use clBLAS::kernel::{Entry, Source, Target};
use clBLAS::model::{Precision, Style};
use clBLAS::ops::{kernels, solvers, stacks};

/// Off Hopper, the driver's own few bytes have to fit in what it reports too.
const USUAL_LOCAL_BYTES: usize = (48 << 10) - 128;

fn nvidia(compute_capability: (u32, u32)) -> Capabilities {
    Capabilities::new(Report {
        vendor_id: 0x10DE,
        language_version: (1, 2),
        is_gpu: true,
        max_group_size: 1024,
        local_bytes: 48 << 10,
        has_doubles: true,
        compute_capability: Some(compute_capability),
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

fn path_of(name: &str, ending: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{ending}"))
}

/// Several chips get the same programs, and clang takes longer than the assembler.
fn compile_once(name: &str, source: &Source) -> String {
    static COMPILED: Mutex<BTreeMap<[String; 2], Arc<OnceLock<String>>>> = Mutex::new(BTreeMap::new());
    let key = [source.options.clone(), source.text.clone()];
    let ptx = COMPILED.lock().unwrap().entry(key).or_default().clone();
    ptx.get_or_init(|| compile(name, source)).clone()
}

fn compile(name: &str, source: &Source) -> String {
    let path = |ending| path_of(name, ending);
    // libclc lacks this function, which a program calls on a GPU that we have not tested.
    let text = format!("#define get_global_offset(dimension) ((size_t)0)\n{}", source.text);
    std::fs::write(path("cl"), text).unwrap();
    run(Command::new("clang")
        .args("-x cl -cl-no-stdinc -O3 -S -Werror -Wno-linker-warnings -Wno-pass-failed -target nvptx64--nvidiacl -march=sm_80".split(' '))
        .args(["-Xclang", "-finclude-default-header", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", &libclc()])
        .args(source.options.split_whitespace().filter(|option| !option.starts_with("-cl-nv")))
        .arg(path("cl"))
        .arg("-o")
        .arg(path("ptx")));
    std::fs::read_to_string(path("ptx")).unwrap()
}

/// Returns the PTX text, and what `ptxas` said of it.
fn assemble(name: &str, source: &Source, entry: &Entry, chip: &str) -> (String, String) {
    let path = |ending| path_of(name, ending);
    // This clang knows no later GPU, so the header is made to say what NVIDIA's compiler would.
    let header = |line: &str| match line.split(' ').next() {
        Some(".version") => ".version 8.7\n".to_owned(),
        Some(".target") => format!(".target {}, texmode_independent\n", chip.trim_end_matches('a')),
        _ => format!("{line}\n"),
    };
    let mut ptx: String = compile_once(name, source).lines().map(header).collect();
    if let Some(edit) = entry.edit {
        ptx = String::from_utf8(edit(ptx.as_bytes()).unwrap()).unwrap();
    }
    std::fs::write(path("ptx"), &ptx).unwrap();
    let ptxas = std::env::var("PTXAS").expect("PTXAS must name NVIDIA's assembler");
    let limit = entry.register_limit.map(|most| format!("-maxrregcount={most}"));
    let mut command = Command::new(ptxas);
    (
        ptx,
        run(command
            .args(limit)
            .arg(format!("-arch={chip}"))
            .args(["-v", "-o"])
            .arg(path("cubin"))
            .arg(path("ptx"))),
    )
}

/// The largest number before `unit` in the assembler's report, which leaves out what a kernel does not use.
fn largest(report: &str, unit: &str) -> usize {
    let before = |(at, _)| report[..at].split_whitespace().last().and_then(|number| number.parse().ok());
    report.match_indices(unit).map(|place| before(place).expect("a number")).max().unwrap_or(0)
}

/// Assembles what calls on such a GPU can build of these kernels, and returns their names.
fn assemble_all(capability: (u32, u32), chip: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let (device, mut names) = (nvidia(capability), Vec::new());
    for kernel in kernels().iter().filter(|kernel| is_wanted(kernel.name)) {
        let to_floats =
            (is_mma(kernel.name) || kernel.name.starts_with("tensor")).then_some((Precision::Half, "s"));
        for (precision, output) in
            Precision::ALL.map(|precision| (precision, "")).into_iter().chain(to_floats)
        {
            let on = Target { style: Style::Gpu, precision, device: &device };
            let description =
                if output.is_empty() { kernel.on(on) } else { kernel.on(on).with_float_output() };
            if !description.is_used {
                continue;
            }
            let (entry, shape) = (&description.main, description.fitted(on, device.max_group_size));
            let source = Source::new(&description, entry, shape, description.group_size(entry, shape), on);
            let name = format!("{}.{}{output}", kernel.name, precision.letter());
            let (ptx, report) = assemble(&format!("{name}.{chip}"), &source, entry, chip);

            let is_mma = is_mma(kernel.name);
            let instruction = match kernel.name {
                "trsv" => "shfl.sync",
                "matvec" => "atom.acq_rel.gpu",
                "residues" => "wgmma.mma_async",
                "residues_mma" => "mma.sync.aligned",
                "residues_dots" => "dp4a",
                "trsm" if !precision.is_double() => "cp.async",
                _ if is_mma || precision.is_double() => "mma.sync.aligned",
                _ => "wgmma.mma_async",
            };
            assert!(
                ptx.lines().any(|line| line.contains(instruction) && !line.contains("//")),
                "{name} has no {instruction}"
            );
            assert!(!report.contains("Performance Loss"), "{name}: {report}");
            let room = if capability == (9, 0) { 99 << 10 } else { USUAL_LOCAL_BYTES };
            let has_ring = is_mma && kernel.name != "mma_batch";
            assert!(!has_ring || (1..=room).contains(&largest(&report, "bytes smem")), "{name}: {report}");
            if kernel.name.starts_with("residues") {
                assert_eq!(largest(&report, "bytes spill stores"), 0, "{name}: {report}");
                assert!(capability == (9, 0) || largest(&report, "bytes smem") <= room, "{name}: {report}");
            }
            names.push(name);
        }
    }
    names
}

fn is_mma(kernel: &str) -> bool {
    kernel.starts_with("mma")
}

#[test]
#[ignore = "needs clang, libclc and ptxas"]
fn hopper_kernels_assemble() {
    let others =
        ["tensor", "tensor_small", "tensor_structured", "scaled", "streamed", "matvec", "trsv", "trsm"];
    let names = assemble_all((9, 0), "sm_90a", |kernel| is_mma(kernel) || others.contains(&kernel));
    for wanted in [
        "mma.s",
        "mma_small.z",
        "tensor.d",
        "tensor_structured.z",
        "tensor.h",
        "tensor.hs",
        "scaled.c",
        "streamed.c",
    ] {
        assert!(names.iter().any(|name| name == wanted), "{wanted} is not among {names:?}");
    }
}

#[test]
#[ignore = "needs clang, libclc and ptxas"]
fn the_a100_gets_doubles_and_halves() {
    assert_eq!(
        assemble_all((8, 0), "sm_80", is_mma).join(" "),
        "mma.d mma.z mma.h mma.hs mma_large.d mma_large.z mma_medium.d mma_medium.z mma_medium.h mma_medium.hs \
         mma_small.d mma_small.z mma_small.h mma_small.hs mma_batch.h mma_batch.hs"
    );
}

#[test]
#[ignore = "needs clang, libclc and ptxas"]
fn other_gpus_from_ampere_on_get_halves() {
    for (capability, chip) in [((8, 6), "sm_86"), ((8, 9), "sm_89"), ((12, 0), "sm_120")] {
        assert_eq!(
            assemble_all(capability, chip, is_mma).join(" "),
            "mma.h mma.hs mma_medium.h mma_medium.hs mma_small.h mma_small.hs mma_batch.h mma_batch.hs"
        );
    }
    assert!(assemble_all((7, 5), "sm_75", is_mma).is_empty());
}

#[test]
#[ignore = "needs clang, libclc and ptxas"]
fn each_gpu_gets_its_best_tile_of_residues() {
    for (capability, chip, wanted) in [
        ((9, 0), "sm_90a", "residues.d residues.c residues.z"),
        ((8, 0), "sm_80", "residues_mma.s residues_mma.d residues_mma.c residues_mma.z"),
        ((8, 9), "sm_89", "residues_mma.d residues_mma.c residues_mma.z"),
        ((7, 5), "sm_75", "residues_dots.d residues_dots.z"),
    ] {
        assert_eq!(assemble_all(capability, chip, |kernel| kernel.starts_with("residues")).join(" "), wanted);
    }
}

/// With `EXTENT=quick` each kernel gets one precision.
#[test]
#[ignore = "needs clang, libclc and ptxas"]
fn the_solvers_assemble_within_the_local_memory_of_every_gpu() {
    let (device, mut programs) = (nvidia((8, 0)), 0);
    let is_quick = std::env::var("EXTENT").is_ok_and(|extent| extent == "quick");
    for (place, kernel) in stacks::KERNELS.iter().chain(solvers::KERNELS).enumerate() {
        let targets =
            Precision::ALL.map(|precision| Target { style: Style::Gpu, precision, device: &device });
        let used: Vec<_> = targets.into_iter().filter(|&on| kernel.on(on).is_used).collect();
        for (_, &on) in used.iter().enumerate().filter(|(i, _)| !is_quick || *i == place % used.len()) {
            let description = kernel.on(on);
            let (entry, shape) = (&description.main, description.fitted(on, device.max_group_size));
            let source = Source::new(&description, entry, shape, description.group_size(entry, shape), on);
            let name = format!("{}.{}", kernel.name, on.precision.letter());
            let (_, report) = assemble(&name, &source, entry, "sm_80");
            let [registers, stack, local] =
                ["registers", "bytes stack frame", "bytes smem"].map(|unit| largest(&report, unit));
            println!("{name}: {registers} registers, {stack} bytes of stack, {local} of local memory");
            assert!(local <= USUAL_LOCAL_BYTES, "{name}: {report}");
            programs += 1;
        }
    }
    assert!(programs >= solvers::KERNELS.len());
}
