//! The C functions of a routine, and their arguments.

use crate::capitalised;
use crate::row::{Batching, Operand, Parameter, Routine, Storage, Trait, Use};

/// The sections of `clBLAS.h`. All others are in `clBLAS-ext.h` or `clBLAS-solvers.h`.
const CLASSIC_SECTIONS: [&str; 3] = ["level1", "level2", "level3"];
/// The prefix of half precision with floats for the scalars and the output.
const HALVES_TO_FLOATS: &str = "HS";
pub(crate) const WINDOW: [[&str; 2]; 4] =
    [["kernelH", "kernelW"], ["padH", "padW"], ["strideH", "strideW"], ["dilationH", "dilationW"]];

#[derive(Clone, Copy, PartialEq)]
pub struct Precision {
    pub letter: char,
    /// As the library's own `Precision` has it.
    pub name: &'static str,
    pub element: &'static str,
    /// The type of one part of an element.
    pub real: &'static str,
}

/// The complex ones come first, so that `Sc` and `Cs` are both complex.
const PRECISIONS: [Precision; 5] = [
    Precision { letter: 'C', name: "ComplexSingle", element: "FloatComplex", real: "cl_float" },
    Precision { letter: 'Z', name: "ComplexDouble", element: "DoubleComplex", real: "cl_double" },
    Precision { letter: 'S', name: "Single", element: "cl_float", real: "cl_float" },
    Precision { letter: 'D', name: "Double", element: "cl_double", real: "cl_double" },
    Precision { letter: 'H', name: "Half", element: "cl_half", real: "cl_half" },
];

impl Precision {
    pub(crate) fn of(prefix: &str) -> Option<Self> {
        let prefix = if prefix == HALVES_TO_FLOATS { "H" } else { prefix };
        PRECISIONS.into_iter().find(|precision| prefix.to_uppercase().contains(precision.letter))
    }
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub routine: &'a Routine,
    pub prefix: &'a str,
    pub precision: Precision,
    has_float_scalars: bool,
}

pub struct Argument {
    /// What the row calls it.
    pub name: String,
    pub c_name: String,
    /// As `src/capi` spells it.
    pub rust_type: String,
}

/// Every exported function of these routines.
pub fn functions(routines: &[Routine]) -> Vec<Function<'_>> {
    let plain = || routines.iter().flat_map(Routine::functions);
    plain().chain(plain().filter_map(Function::with_float_scalars)).collect()
}

impl Routine {
    /// One for each prefix.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.prefixes.split_whitespace().filter_map(|prefix| {
            Some(Function {
                routine: self,
                prefix,
                precision: Precision::of(prefix)?,
                has_float_scalars: false,
            })
        })
    }
}

impl Function<'_> {
    /// Whether its output holds floats, although its precision is half.
    pub fn gives_floats(&self) -> bool {
        self.prefix == HALVES_TO_FLOATS
    }

    fn with_float_scalars(self) -> Option<Self> {
        let has_scalars = self.routine.parameters().any(|(_, it)| matches!(it, Parameter::Scalar { .. }));
        (has_scalars && self.precision.letter == 'H' && !self.gives_floats())
            .then_some(Self { has_float_scalars: true, ..self })
    }

    pub fn symbol(&self) -> String {
        let suffix = if self.has_float_scalars { "FloatScalars" } else { "" };
        format!("clblas{}{}{suffix}", self.prefix, self.routine.name)
    }

    pub fn section(&self) -> &str {
        match self.routine.section.as_str() {
            _ if self.has_float_scalars => "float_scalars",
            section if self.precision.letter == 'H' && CLASSIC_SECTIONS.contains(&section) => "half",
            section => section,
        }
    }

    pub fn is_extension(&self) -> bool {
        !CLASSIC_SECTIONS.contains(&self.section())
    }

    /// Those before the queues.
    pub fn arguments(&self) -> Vec<Argument> {
        self.routine.parameters().flat_map(|(word, parameter)| self.arguments_of(word, parameter)).collect()
    }

    pub(crate) fn arguments_of(&self, word: &str, parameter: Parameter) -> Vec<Argument> {
        match parameter {
            Parameter::Flag(rust_type) => vec![self.argument(word, word, rust_type)],
            Parameter::Size(_) => vec![self.argument(word, word, "usize")],
            Parameter::BatchCount(_) => vec![self.argument("batchCount", "batchCount", "usize")],
            Parameter::Window => {
                WINDOW.as_flattened().iter().map(|name| self.argument(name, name, "usize")).collect()
            }
            Parameter::Scalar { is_real, .. } => vec![self.scalar(word, is_real)],
            Parameter::Operand(operand) => self.operand(word, operand),
        }
    }

    fn argument(&self, name: &str, usual_c_name: &str, rust_type: &str) -> Argument {
        let c_name = self.routine.c_names.get(name).map_or(usual_c_name, String::as_str);
        Argument { name: name.into(), c_name: c_name.into(), rust_type: rust_type.into() }
    }

    fn scalar(&self, word: &str, is_real: bool) -> Argument {
        let name = word.trim_start_matches("real").to_lowercase();
        let rust_type = match () {
            () if self.has_float_scalars || self.gives_floats() => "cl_float",
            () if is_real => self.precision.real,
            () => self.precision.element,
        };
        match self.routine.batching() {
            Batching::Listed => self.argument(&name, &format!("{name}s"), &format!("*const {rust_type}")),
            _ => self.argument(&name, &name, rust_type),
        }
    }

    /// The buffer, then its offset, its leading dimension or increment, and its stride, of those that it has.
    fn operand(&self, name: &str, operand: &Operand) -> Vec<Argument> {
        if operand.usage == Use::Scratch {
            return vec![self.argument(name, "scratchBuff", "cl_mem")];
        }
        let suffix = if operand.storage == Storage::Packed { "P" } else { "" };
        let buffer = self.argument(name, &format!("{name}{suffix}"), "cl_mem");
        let (small, batching) = (name.to_lowercase(), self.routine.batching());
        let stem = match operand.storage {
            Storage::Vector => small.clone(),
            Storage::Array => capitalised(&buffer.c_name),
            _ => name.into(),
        };
        let mut arguments = vec![buffer];
        let mut add = |kind: &str, c_name: String, rust_type| {
            arguments.push(self.argument(&format!("{kind}{name}"), &c_name, rust_type))
        };
        match batching {
            Batching::Listed => add("offs", format!("offs{stem}"), "*const usize"),
            _ => add("off", format!("off{stem}"), "usize"),
        }
        match operand.storage {
            Storage::Dense | Storage::Band => add("ld", format!("ld{small}"), "usize"),
            Storage::Vector => add("inc", format!("inc{small}"), "c_int"),
            Storage::Packed | Storage::Array => {}
        }
        if batching == Batching::Strided && !operand.is(Trait::Tight) {
            add("stride", format!("stride{stem}"), "usize");
        }
        arguments
    }
}
