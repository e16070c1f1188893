//! Holds each call that this layer makes to the library's table of routines. A linker would accept any arguments.

use crate::parameter::Type;
use crate::precision::Precision;
use crate::routines::{ROUTINES, Routine, Target};

pub fn check() -> Result<(), String> {
    let table = clblas_routines::routines();
    let functions = clblas_routines::functions(&table);
    for routine in ROUTINES {
        for precision in routine.precisions() {
            let name = routine.target_name(precision);
            let function = functions.iter().find(|function| function.symbol() == name);
            let function = function.ok_or(format!("the library has no {name}"))?;
            let taken: Vec<_> = function.arguments().into_iter().map(|it| it.rust_type).collect();
            let passed = passed_types(routine, precision, function.precision);
            if passed != taken {
                return Err(format!("{name} takes {taken:?}, but would be passed {passed:?}"));
            }
        }
    }
    Ok(())
}

/// The types of the arguments before the queue, as the library spells them.
fn passed_types(routine: &Routine, precision: Precision, types: clblas_routines::Precision) -> Vec<String> {
    let translated = |(_, kind)| match kind {
        Type::Enum { name: "Layout", .. } => "clblasOrder".into(),
        Type::Enum { name: "Triangle", .. } => "clblasUplo".into(),
        Type::Enum { name: "Diagonal", .. } => "clblasDiag".into(),
        Type::Enum { name, .. } => format!("clblas{name}"),
        Type::Size(rust) if rust.starts_with("Increment") => "c_int".into(),
        Type::Size(_) => "usize".into(),
        Type::Buffer => "cl_mem".into(),
        Type::Offsets => "*const usize".into(),
        Type::Scalar => types.element.into(),
        Type::RealScalar => types.real.into(),
        Type::Scalars => format!("*const {}", types.element),
    };
    let own = routine.parameters().flat_map(|parameter| parameter.arguments(precision)).map(translated);
    match routine.target {
        Target::Extreme(_) => ["clblasExtreme".into(), "cl_uint".into()].into_iter().chain(own).collect(),
        Target::WithScratch if precision.letter != 'H' => own.chain(["cl_mem".into()]).collect(),
        Target::WithScratch | Target::Namesake => own.collect(),
    }
}
