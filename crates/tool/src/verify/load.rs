//! Each gemm kernel and the shared solves, large and again and again. A missing fence shows only under load, and
//! only now and then.

use std::time::Instant;

use anyhow::{Result, ensure};
use clBLAS::engines;
use clBLAS::kernel::Kernel;
use clBLAS::model::Precision;
use clBLAS::settings::{self, Settings};

use super::failure::Failure;
use crate::array::Array;
use crate::call::{Access, Call, restart_with};
use crate::check::Inputs;
use crate::device::Device;
use crate::kernels::{can_run, used_on};
use crate::library::{Library, Staged};
use crate::parallel::on_each;

/// Each call builds on the result of the one before, so a slip in any of them shows at the end.
const CALLS_IN_A_RUN: usize = 12;

/// Aligned, not aligned, with a depth to split, with a last wave to share, in a batch, with a diagonal to cross, and in place.
const PRODUCTS_ON_A_GPU: [&str; 7] = [
    "gemm:2056x1544x520:NT:beta=1",
    "gemm:1541x1027x333:TN:beta=1",
    "gemm:264x200x6000:beta=1",
    "gemm:1664x1408x1000:beta=1",
    "gemmstridedbatched:136x72x200:batch=300:beta=1",
    "symm:1288x1032:beta=1",
    "trmm:1288x520",
];
const PRODUCTS_ELSEWHERE: [&str; 3] = ["gemm:264x136x72:NT:beta=1", "gemm:24x20x3000:beta=1", "trmm:136x72"];
const SOLVES_ON_A_GPU: [&str; 5] =
    ["trsv:3001", "trsm:2051x12:T", "trsm:2051x100", "trsm:773x1400:T", "tbsv:20000x70"];
const SOLVES_ELSEWHERE: [&str; 1] = ["trsm:601x3"];

pub fn run(device: &Device, libraries: &[Library], precisions: &[Precision]) -> Result<Vec<Failure>> {
    let (started, info, usual) = (Instant::now(), &device.info, Settings::clone(&settings::current()));
    let (products, solves): (&[&str], &[&str]) = match info.is_gpu && !info.emulates_gpu {
        true => (&PRODUCTS_ON_A_GPU, &SOLVES_ON_A_GPU),
        false => (&PRODUCTS_ELSEWHERE, &SOLVES_ELSEWHERE),
    };
    let mut variants: Vec<_> = used_on(info, info.own_style()).collect();
    variants.retain(|variant| variant.describe(info, info.own_style()).main.name != c"realign");
    variants.retain(|variant| precisions.is_empty() || precisions.contains(&variant.precision));
    let forcible =
        clBLAS::ops::kernels().iter().filter_map(|&kernel| Some((kernel, engines::owner(kernel)?.name())));

    let (mut failures, mut count) = (Vec::new(), 0);
    let mut try_all = |kernel: &Kernel, engine: Option<&'static str>, patterns: &[&str]| {
        let runs_here = |precision| engine.is_none_or(|engine| can_run(info, engine, precision));
        let own = variants
            .iter()
            .filter(|variant| variant.kernel.name == kernel.name && runs_here(variant.precision));
        let texts = own
            .flat_map(|variant| patterns.iter().map(|call| format!("{}{call}", variant.precision.letter())));
        let calls = texts.map(|text| text.parse()).collect::<Result<Vec<Call>>>()?;
        let gemm_kernel = engine.map(|_| kernel.name);
        restart_with(Settings { engine, gemm_kernel, ..usual.clone() });
        count += calls.len();
        for (verdict, call) in on_each(libraries, &calls, repeats).into_iter().zip(calls) {
            let place = format!("on kernel {}, in `clblas verify load`", kernel.name);
            failures.extend(verdict.err().map(|error| Failure { call, error: error.context(place) }));
        }
        anyhow::Ok(())
    };
    for (kernel, engine) in forcible {
        try_all(kernel, Some(engine), products)?;
    }
    try_all(&clBLAS::ops::TRSV, None, solves)?;
    restart_with(usual);
    println!("\n{count} calls under load in {:.1} s", started.elapsed().as_secs_f64());
    Ok(failures)
}

fn repeats(library: &Library, call: &Call) -> Result<()> {
    let inputs = Inputs::plain(call);
    let staged = Staged::new(library, call, &inputs)?;
    staged.run()?;
    staged.check_sample()?;
    let outputs = call.operands().into_iter().filter(|operand| operand.access != Access::Read);
    let outputs: Vec<_> = outputs.map(|operand| inputs.index_of(operand.name)).collect();
    let run = || -> Result<Vec<Array>> {
        staged.restore()?;
        (0..CALLS_IN_A_RUN).try_for_each(|_| staged.start())?;
        staged.finish()?;
        outputs.iter().map(|&index| staged.read(index)).collect()
    };
    ensure!(run()? == run()?, "two runs of {CALLS_IN_A_RUN} calls give different bits");
    Ok(())
}
