//! Compiles every program for AMD's and Intel's GPUs, on a machine without one. `make test-drivers` fetches the
//! compilers and runs this. `PROGRAMS` narrows it to `sample`, `limited`, `solvers` or a list such as `portable.s,trsm.d`.

use std::path::{Path, PathBuf};
use std::process::Command;

use clBLAS::cl::Report;
use clBLAS::device::Capabilities;
use clBLAS::kernel::{Kernel, Source, Target};
use clBLAS::model::{Precision, Style};
use clBLAS::{engines, ops};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// That of the most demanding kernel in a program.
struct Usage {
    /// Of memory that stands in for registers, in a work-item on AMD and in a thread on Intel.
    spilled_bytes: usize,
    /// Waves that fit a SIMD, where the compiler tells.
    occupancy: Option<usize>,
    remark: String,
    /// Whether it has the instruction that multiplies four bytes by four.
    has_byte_dots: bool,
}

fn run_with(compiler: &str, arguments: &[&str], environment: &[(&str, &str)]) -> String {
    let mut command = Command::new(format!("{PROJECT}/tests/drivers/with.sh"));
    let output = command
        .arg(compiler)
        .args(arguments)
        .envs(environment.iter().copied())
        .output()
        .expect("with.sh runs");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}:\n{text}");
    text
}

fn number_after(label: &str, text: &str) -> Option<usize> {
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

fn for_amd(chip: &str, file: &str, options: &str) -> Usage {
    let libraries =
        format!("--rocm-device-lib-path={PROJECT}/build/drivers/amd-libraries/lib/amdgcn/bitcode");
    let chip = format!("-mcpu={chip}");
    let usual = "clang-19 -x cl -target amdgcn-amd-amdhsa -O3 -S -o -".split(' ');
    let arguments: Vec<_> = usual.chain([&*chip, &libraries, file]).chain(options.split(' ')).collect();
    let assembly = run_with("amd-compiler", &arguments, &[]);
    let figures = |label| {
        let figure =
            move |kernel| number_after(label, kernel).unwrap_or_else(|| panic!("{file} has no {label}"));
        assembly.split("; Kernel info:").skip(1).map(figure)
    };
    Usage {
        spilled_bytes: figures("; ScratchSize:").max().expect("a kernel"),
        occupancy: figures("; Occupancy:").min(),
        remark: format!("{} registers", figures("; NumVgprs:").max().expect("a kernel")),
        has_byte_dots: assembly.contains("v_dot4_u32_u8"),
    }
}

fn for_intel(chip: &str, file: &str, options: &str) -> Usage {
    let binary = file.trim_end_matches(".cl");
    let dumps = format!("{binary}.dumps");
    std::fs::remove_dir_all(&dumps).ok();
    let dumping = [("IGC_ShaderDumpEnable", "1"), ("IGC_DumpToCustomDir", &*dumps)];
    let usual = "ocloc compile --format zebin -output_no_suffix".split(' ');
    let arguments: Vec<_> = usual
        .chain(["-device", chip, "-file", file, "-output", binary, "-out_dir", "/", "-options", options])
        .collect();
    run_with("intel-compiler", &arguments, if options.contains("BYTE_DOTS") { &dumping } else { &[] });
    // The binary describes its kernels in YAML text.
    let bytes = std::fs::read(binary).or_else(|_| std::fs::read(format!("{binary}.bin"))).expect("a binary");
    let text = String::from_utf8_lossy(&bytes);
    let widths = text.split("simd_size:").skip(1).filter_map(|rest| number_after("", rest));
    let width = widths.min().expect("a kernel");
    let buffers = text.split("per_thread_memory_buffers:").skip(1);
    Usage {
        spilled_bytes: buffers.map(|rest| number_after(" size:", rest).expect("a size")).max().unwrap_or(0),
        occupancy: None,
        remark: format!("SIMD{width}"),
        has_byte_dots: std::fs::read_dir(dumps).into_iter().flatten().flatten().any(|dump| {
            let is_assembly = dump.path().extension().is_some_and(|ending| ending == "asm");
            is_assembly && std::fs::read_to_string(dump.path()).is_ok_and(|text| text.contains(" dp4a "))
        }),
    }
}

/// The S and D kernels of gemm, gemv and trsm, with the pack kernels.
fn is_held_to_limits(kernel: &Kernel, precision: Precision) -> bool {
    let is_gemv = kernel.name.starts_with("matvec") && kernel.name != "matvec_symmetric";
    matches!(precision, Precision::Single | Precision::Double)
        && (engines::owner(kernel).is_some() || is_gemv || kernel.name == "trsm")
}

/// The kernels are dealt out among the chips, so that each meets a compiler. All chips get the large products'.
fn is_in_sample(chip: &str, kernel: &Kernel, precision: Precision) -> bool {
    let place = ops::kernels().iter().position(|listed| *listed == kernel).expect("every kernel is listed");
    matches!(precision, Precision::Single | Precision::Double)
        && (["portable", "residues_dots"].contains(&kernel.name)
            || CHIPS[(place + precision as usize) % CHIPS.len()] == chip)
}

fn is_wanted(chip: &str, kernel: &Kernel, precision: Precision) -> bool {
    let name = format!("{}.{}", kernel.name, precision.letter());
    match std::env::var("PROGRAMS").unwrap_or_default().as_str() {
        "" => true,
        "sample" => is_in_sample(chip, kernel, precision),
        "solvers" => ops::solvers::KERNELS.iter().chain(ops::stacks::KERNELS).any(|listed| *listed == kernel),
        "limited" => is_held_to_limits(kernel, precision),
        names => names.split(',').any(|wanted| wanted == name),
    }
}

fn compile_everything(architecture: &str, report: Report, compile: fn(&str, &str, &str) -> Usage) {
    let device = Capabilities::new(Report { language_version: (1, 2), is_gpu: true, ..report });
    assert_eq!(device.architecture.name, architecture);
    let folder: PathBuf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&device.name);
    std::fs::create_dir_all(&folder).unwrap();

    let (mut programs, mut faults) = (0, Vec::new());
    for (kernel, precision) in
        ops::kernels().iter().flat_map(|kernel| Precision::ALL.map(|each| (kernel, each)))
    {
        let on = Target { style: Style::Gpu, precision, device: &device };
        let description = kernel.on(on);
        // Intel's chips with doubles are newer than its compiler here, so floats stand in.
        let stands_in =
            kernel.name == "residues_dots" && !device.has_doubles && precision == Precision::Single;
        if !(description.is_used || stands_in) || !is_wanted(&device.name, kernel, precision) {
            continue;
        }
        let shape = description.fitted(on, device.max_group_size);
        assert_eq!((kernel.describe)(on).check(shape, on), Ok(()), "{}", kernel.name);
        let apart = description.preparations.iter().filter(|entry| entry.sources != description.main.sources);
        for entry in std::iter::once(&description.main).chain(apart) {
            let source = Source::new(&description, entry, shape, description.group_size(entry, shape), on);
            let name = format!("{}.{}.{}", kernel.name, entry.name.to_string_lossy(), precision.letter());
            let file = folder.join(format!("{name}.cl"));
            std::fs::write(&file, &source.text).unwrap();
            let Usage { spilled_bytes, occupancy, remark, has_byte_dots } =
                compile(&device.name, file.to_str().unwrap(), &source.options);

            let waves = occupancy.map_or(String::new(), |waves| format!(", occupancy {waves}"));
            let line = format!("{} {name}: {remark}, {spilled_bytes} bytes spilled{waves}", device.name);
            println!("{line}");
            let is_lonely = engines::owner(kernel).is_some() && occupancy.is_some_and(|waves| waves < 2);
            if is_lonely
                || (kernel.name == "residues_dots" && (!has_byte_dots || spilled_bytes > 0))
                || (spilled_bytes > 0 && is_held_to_limits(kernel, precision))
            {
                faults.push(line);
            }
            programs += 1;
        }
    }
    assert!(programs > 0 && faults.is_empty(), "of {programs} programs:\n{}", faults.join("\n"));
}

fn amd(chip: &str) -> Report {
    Report {
        name: chip.into(),
        vendor_id: 0x1002,
        max_group_size: 256,
        local_bytes: 64 << 10,
        has_doubles: true,
        has_exact_division: true,
        ..Report::default()
    }
}

/// Neither Tiger Lake nor Alchemist has doubles.
fn intel(chip: &str) -> Report {
    Report {
        name: chip.into(),
        vendor_id: 0x8086,
        version: "OpenCL 3.0 NEO".into(),
        has_byte_dots: true,
        global_bytes: if chip == "dg2" { 16 << 30 } else { 2 << 30 },
        max_group_size: 512,
        local_bytes: 64 << 10,
        ..Report::default()
    }
}

macro_rules! chips {
    ($($chip:ident: $architecture:literal, $report:ident, $compile:ident;)*) => {
        const CHIPS: &[&str] = &[$(stringify!($chip)),*];
        $(
            #[test]
            #[ignore = "needs the compilers that make test-drivers fetches"]
            fn $chip() {
                compile_everything($architecture, $report(stringify!($chip)), $compile);
            }
        )*
    };
}

chips! {
    gfx906: "AMD Vega 20", amd, for_amd;
    gfx90a: "AMD CDNA", amd, for_amd;
    gfx1100: "AMD RDNA 3 or later", amd, for_amd;
    tgllp: "Intel Xe", intel, for_intel;
    dg2: "Intel Xe", intel, for_intel;
}
