//! Writes the exported C functions, which `src/capi/routines.rs` includes.

use std::collections::BTreeMap;

use crate::function::{Argument, Function, WINDOW, functions};
use crate::listed;
use crate::row::{Batching, Operand, Parameter, Routine, Storage, Trait, Use};

/// The arguments that end every routine.
const QUEUES: [(&str, &str); 5] = [
    ("numCommandQueues", "cl_uint"),
    ("commandQueues", "*mut cl_command_queue"),
    ("numEventsInWaitList", "cl_uint"),
    ("eventWaitList", "*const cl_event"),
    ("events", "*mut cl_event"),
];

/// A module for each section of the headers.
pub fn exports(routines: &[Routine]) -> String {
    let mut sections = BTreeMap::<String, String>::new();
    for function in functions(routines) {
        *sections.entry(function.section().into()).or_default() += &export(function);
    }
    let module =
        |(name, text)| format!("pub use self::{name}::*;\nmod {name} {{\nuse super::*;\n{text}}}\n\n");
    sections.into_iter().map(module).collect()
}

fn export(function: Function) -> String {
    let (routine, symbol, arguments) = (function.routine, function.symbol(), function.arguments());
    let own = arguments.iter().map(|argument| (argument.c_name.as_str(), argument.rust_type.as_str()));
    let signature: Vec<_> = own.chain(QUEUES).collect();
    format!(
        "
/// {doc}
///
/// Elements are `{element}`{exception}.
#[unsafe(no_mangle)]
pub unsafe extern \"C\" fn {symbol}({parameters}) -> clblasStatus {{
    // SAFETY: the caller makes the promises of `capi`.
    guard({symbol:?}, &mut || unsafe {{
        if log::enabled(log::Level::Trace) {{
            trace({symbol:?}, &[{names}], &[{values}]);
        }}
        {decodings}
        let (queues, waits) = ((numCommandQueues, commandQueues), (numEventsInWaitList, eventWaitList));
        run_routine({symbol:?}, Precision::{precision}, queues, waits, events, &mut |request| {{
            {groupings}
            blas::{calls}
        }})
    }})
}}
",
        doc = routine.doc.replace('\n', "\n/// "),
        element = function.precision.element,
        exception = if function.gives_floats() { ", but those of C are `cl_float`" } else { "" },
        parameters = listed(signature.iter().map(|(name, rust_type)| format!("{name}: {rust_type}"))),
        names = listed(signature.iter().map(|(name, _)| format!("{name:?}"))),
        values = listed(signature.iter().map(|(name, _)| format!("&{name}"))),
        decodings =
            arguments.iter().filter_map(|it| decoding(function, it)).collect::<Vec<_>>().join("\n        "),
        precision = function.precision.name,
        groupings = groupings(function).join("\n            "),
        calls = routine.calls,
    )
}

/// The statement that turns a C argument into what `blas` takes, under the name that the row gives it.
fn decoding(function: Function, Argument { name, c_name, rust_type }: &Argument) -> Option<String> {
    let routine = function.routine;
    let value = match routine.parameter(name) {
        _ if rust_type.starts_with('*') => return None,
        _ if name == "transA" && routine.any_transpose => format!("AnyTranspose({c_name})"),
        Some(Parameter::Operand(Operand { usage: Use::Scratch, .. })) => format!("Scratch({c_name})"),
        _ => c_name.clone(),
    };
    let is_complex = function.precision.element != function.precision.real;
    Some(format!("let {name} = {value}.decode({c_name:?}, {is_complex})?;"))
}

/// The statements that make one value of several arguments.
fn groupings(function: Function) -> Vec<String> {
    let grouping = |(word, parameter)| match parameter {
        Parameter::Operand(operand) if function.routine.is_solver() => {
            Some(format!("let {word} = {};", stack(function.routine, word, operand)))
        }
        Parameter::Operand(operand) if operand.usage != Use::Scratch => {
            Some(format!("let {word} = {};", view(function.routine, word, operand)))
        }
        Parameter::Window => {
            Some(format!("let window = [{}];", listed(WINDOW.map(|pair| format!("[{}]", listed(pair))))))
        }
        Parameter::BatchCount(Batching::Listed) => Some(entries(function)),
        _ => None,
    };
    function.routine.parameters().filter_map(grouping).collect()
}

fn view(routine: &Routine, name: &str, operand: &Operand) -> String {
    // Each entry of a list has its own offsets.
    let offset = if routine.batching() == Batching::Listed { "0".into() } else { format!("off{name}") };
    let is_half_band = routine.parameters().any(|(word, _)| word == "uplo");
    match operand.storage {
        Storage::Dense => format!("MatrixArgument::dense(order, {name}, {offset}, ld{name})"),
        Storage::Band if is_half_band => {
            format!("MatrixArgument::half_band(order, {name}, {offset}, ld{name}, K, uplo)")
        }
        Storage::Band => format!("MatrixArgument::band(order, {name}, {offset}, ld{name}, K, L)"),
        Storage::Packed => format!("MatrixArgument::packed(order, {name}, {offset}, uplo)"),
        Storage::Vector => format!("VectorArgument::new({name}, {offset}, inc{name})"),
        Storage::Array => format!("VectorArgument::contiguous({name}, {offset})"),
    }
}

fn stack(routine: &Routine, name: &str, operand: &Operand) -> String {
    let first = view(routine, name, operand);
    match routine.batching() {
        Batching::None => format!("StackArgument::single({first})"),
        _ if operand.is(Trait::Tight) => format!("StackArgument::new({first}, 1, batchCount)"),
        _ => format!("StackArgument::new({first}, stride{name}, batchCount)"),
    }
}

fn entries(function: Function) -> String {
    let arrays = function.arguments().into_iter().filter(|argument| argument.rust_type.starts_with('*'));
    let (offsets, scalars): (Vec<_>, Vec<_>) = arrays.partition(|array| array.rust_type == "*const usize");
    let named = |arrays: Vec<Argument>| listed(arrays.iter().map(|it| format!("({0:?}, {0})", it.c_name)));
    format!("let entries = batch_entries(batchCount, [{}], [{}])?;", named(scalars), named(offsets))
}
