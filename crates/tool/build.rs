//! Writes the table of routines in the tool's own types, for `call::table`. Most of its words become the
//! variant of that name, so the compiler refuses one that is misspelt.

use std::path::Path;
use std::{env, fs, io};

use clblas_routines::*;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let rust = format!(
        "pub const SIZE_COUNT: usize = {};\nstatic ROUTINES: &[Routine] = &[{}];\n",
        SIZES.len(),
        listed(routines().iter().filter_map(routine)),
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("routines.rs"), rust)
}

/// None for a routine that has no formula of its own.
fn routine(routine: &Routine) -> Option<String> {
    let is_real = |beta| {
        routine
            .parameters()
            .any(|(_, it)| matches!(it, Parameter::Scalar { is_beta, is_real: true } if is_beta == beta))
    };
    Some(format!(
        "Routine {{ family: Family::{}, conjugates: {}, functions: &[{}], signature: &[{}], operands: &[{}], \
         batching: Batching::{:?}, has_real_alpha: {}, has_real_beta: {} }}\n",
        capitalised(routine.computes.as_ref()?),
        routine.conjugated,
        listed(routine.functions().map(function)),
        listed(routine.parameters().map(parameter)),
        listed(routine.operands().map(operand)),
        routine.batching(),
        is_real(false),
        is_real(true),
    ))
}

fn function(function: Function) -> String {
    let start = if function.prefix.starts_with('i') { "i" } else { "" };
    format!(
        "Function {{ precision: Precision::{}, symbol: {symbol:?}, generic_name: \"{start}{}\", \
         address: || capi::{symbol} as *const _ }}",
        function.precision.name,
        function.routine.name.to_lowercase(),
        symbol = function.symbol(),
    )
}

/// The letter by which the tool's code knows an operand.
fn letter(operand: &str) -> char {
    match operand {
        "SCRATCH" => 'w',
        "ipiv" => 'p',
        "rank" => 'k',
        _ => operand.as_bytes()[0].to_ascii_lowercase().into(),
    }
}

/// How messages and a call's text name an operand, as in `offx` and `ldvt`.
fn word(operand: &str) -> String {
    let is_long = ["RESULT", "PARAM", "SCRATCH"].contains(&operand);
    if is_long { letter(operand).to_uppercase().collect() } else { operand.into() }
}

fn parameter((word, parameter): (&str, Parameter)) -> String {
    match parameter {
        Parameter::Size(index) => format!("Parameter::Size({index})"),
        Parameter::Scalar { is_beta: false, .. } => "Parameter::Alpha".into(),
        Parameter::Scalar { is_beta: true, .. } => "Parameter::Beta".into(),
        Parameter::BatchCount(_) => "Parameter::BatchCount".into(),
        Parameter::Operand(_) => format!("Parameter::Operand({:?})", letter(word)),
        Parameter::Flag("clblasJob") => format!("Parameter::Job({})", u8::from(word == "jobVT")),
        Parameter::Flag(_) | Parameter::Window => format!("Parameter::{}", capitalised(word)),
    }
}

fn operand((name, operand): (&str, &Operand)) -> String {
    let extent = |factor: &str| match SIZES.iter().position(|&size| size == factor) {
        Some(index) => format!("Extent::Size({index})"),
        None if factor.parse::<usize>().is_ok() => format!("Extent::Number({factor})"),
        None => format!("Extent::{}", capitalised(factor)),
    };
    let [rows, columns] = operand.shape().map(|product| listed(product.into_iter().map(extent)));
    let access = match operand.usage {
        Use::In => "Read",
        Use::Out => "Write",
        Use::Inout => "Update",
        Use::Scratch => "Scratch",
    };
    format!(
        "OperandKind {{ name: {:?}, word: {:?}, access: Access::{access}, format: Format::{:?}, rows: &[{rows}], \
         columns: &[{columns}], traits: &[{}] }}",
        letter(name),
        word(name),
        operand.storage,
        listed(operand.traits.iter().map(|it| format!("Trait::{it:?}"))),
    )
}
