//! Writes the table of routines as the C suite needs it: `c-suite-table FOLDER`.
//!
//! Most words become the enumerator or macro of that name in `c-tests/routines/routine.h` or `routine.c`.

use std::path::PathBuf;
use std::{env, fs, io};

use clblas_routines::*;

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or(io::Error::other("usage: c-suite-table FOLDER"))?);
    let routines = routines();
    let (solvers, others): (Vec<_>, Vec<_>) = routines
        .iter()
        .filter(|it| it.computes.is_some())
        .flat_map(Routine::functions)
        .partition(|it| it.routine.is_solver());
    let with_formula = || others.iter().chain(&solvers).copied();
    let sizes: String = SIZES.map(|size| format!(" F({size})")).concat();
    let invokers: String = with_formula().map(invoker).collect();
    let entries: String = with_formula().map(entry).collect();
    let prototypes: String =
        functions(&routines).into_iter().filter(Function::is_extension).map(prototype).collect();
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("sizes.h"), format!("#define EVERY_SIZE(F){sizes}\n"))?;
    fs::write(
        folder.join("routines.h"),
        format!(
            "{invokers}\nconst Routine routines[] = {{\n{entries}}};\nenum {{ SOLVER_COUNT = {} }};\n",
            solvers.len()
        ),
    )?;
    fs::write(folder.join("routines.tsv"), prototypes)
}

/// `transA` and `TransA` become `TRANS_A`.
fn constant(word: &str) -> String {
    let mut text = String::new();
    for letter in word.chars() {
        if letter.is_uppercase() && text.ends_with(char::is_lowercase) {
            text.push('_');
        }
        text.push(letter);
    }
    text.to_uppercase()
}

/// The name by which `takes()` and the `PASS_` macros know a parameter.
fn parameter_name(routine: &Routine, word: &str, parameter: Parameter) -> String {
    match (parameter, routine.batching()) {
        (Parameter::BatchCount(_), _) => "BATCH".into(),
        (Parameter::Scalar { .. }, Batching::Listed) => constant(word) + "S",
        (Parameter::Operand(operand), batching) => {
            let passed = match (operand.storage, batching) {
                _ if operand.usage == Use::Scratch => "MEM",
                (Storage::Array, Batching::Strided) if !operand.is(Trait::Tight) => "AT_STACK",
                (Storage::Packed | Storage::Array, _) => "AT",
                (Storage::Vector, Batching::Strided) => "VEC_STACK",
                (Storage::Vector, Batching::Listed) => "VEC_LIST",
                (Storage::Vector, _) => "VEC",
                (_, Batching::Listed) => "LIST",
                (_, Batching::Strided) => "STACK",
                _ => "MAT",
            };
            format!("{passed}({})", constant(word))
        }
        _ => constant(word),
    }
}

fn invoker(Function { routine, prefix, precision, .. }: Function) -> String {
    let passed = routine.parameters().map(|(word, parameter)| {
        let name = parameter_name(routine, word, parameter);
        match parameter {
            Parameter::Flag(_) => format!("PASS_FLAG({name})"),
            Parameter::Size(_) => format!("PASS_SIZE({name})"),
            _ => format!("PASS_{name}"),
        }
    });
    let (name, letter) = (&routine.name, precision.letter);
    format!("DEFINE_INVOKE({prefix}{name}, {}, {letter}, {})\n", constant(precision.name), listed(passed))
}

fn entry(Function { routine, prefix, precision, .. }: Function) -> String {
    format!(
        "    {{\"{prefix}{name}\", \"{name}\", {}, \"({})\", {:?}, {:?}, {}, {{{}}}, invoke_{prefix}{name}}},\n",
        constant(precision.name),
        listed(routine.parameters().map(|(word, parameter)| parameter_name(routine, word, parameter))),
        routine.checks_of.get(prefix).unwrap_or(&routine.checks),
        routine.computes.as_deref().unwrap_or_default(),
        u8::from(routine.conjugated),
        routine.operands().map(operand_kind).collect::<String>(),
        name = routine.name,
    )
}

fn operand_kind((name, operand): (&str, &Operand)) -> String {
    let factor = |word: &str| match word.parse::<usize>() {
        Ok(number) => format!("NUMBER + {number}, "),
        Err(_) => constant(word) + ", ",
    };
    let [rows, columns] = operand.shape().map(|product| product.into_iter().map(factor).collect::<String>());
    let usage = match operand.usage {
        Use::Scratch => "TEMPORARY".into(),
        usage => constant(&format!("{usage:?}")),
    };
    let storage = match operand.storage {
        Storage::Vector => "STRIDED".into(),
        Storage::Array => "PLAIN".into(),
        storage => constant(&format!("{storage:?}")),
    };
    let field = |it: &Trait| match (it, constant(&format!("{it:?}"))) {
        (Trait::Symmetric | Trait::Hermitian | Trait::Triangular, value) => format!(", .structure = {value}"),
        (Trait::TransA | Trait::TransB, value) => format!(", .by = {value}"),
        (Trait::Tight | Trait::Shared, value) => format!(", .items = {value}"),
        (Trait::Index, value) => format!(", .type = {value}"),
        (Trait::Real, _) => ", .type = REAL_PART".into(),
    };
    let fields: String = operand.traits.iter().map(field).collect();
    let name = constant(name);
    format!("\n        [{name}] = {{{usage}, {{{rows}}}, {{{columns}}}, .storage = {storage}{fields}}},")
}

/// A line in the form of `c-tests/abi/clblas.tsv`.
fn prototype(function: Function) -> String {
    let declared = function.arguments().into_iter().map(|Argument { c_name, rust_type, .. }| {
        let c_type = rust_type.replace("usize", "size_t").replace("c_int", "int");
        match c_type.strip_prefix('*') {
            Some(pointee) => format!("{pointee} *{c_name}"),
            None => format!("{c_type} {c_name}"),
        }
    });
    format!("{}\tclblasStatus\t{}, QUEUES\n", function.symbol(), listed(declared))
}
