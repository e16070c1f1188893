//! All that there is to know about a kernel, and the shapes that this makes legal.

use std::ffi::CStr;

use super::{Shape, choices::FIXED};
use crate::device::Capabilities;
use crate::error::Result;
use crate::model::{Precision, Style};

/// Private arrays lie on the stacks of a CPU driver's threads.
const MOST_STACK_BYTES: usize = 1 << 20;
const MOST_REGISTER_BYTES: usize = 512;

/// What a kernel is described for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub style: Style,
    pub precision: Precision,
    pub device: &'a Capabilities,
}

impl Target<'_> {
    pub fn is_gpu_style(self) -> bool {
        self.style == Style::Gpu
    }

    /// One of three figures, for values of 4, 8 and 16 bytes.
    pub fn by_size(self, figures: [usize; 3]) -> usize {
        figures[self.precision.value_bytes().ilog2() as usize - 2]
    }

    /// Reals in the widest access: a CPU's vector, or a GPU's 16 bytes.
    pub fn width(self) -> usize {
        let bytes = if self.is_gpu_style() { 16 } else { self.device.vector_bytes.clamp(16, 64) };
        bytes.next_power_of_two() / self.precision.real_bytes()
    }

    pub fn vectors_in(self, bytes: usize) -> usize {
        bytes / (self.width() * self.precision.real_bytes())
    }

    /// Whether a CPU has 32 vector registers, and not 16.
    pub fn has_many_registers(self) -> bool {
        self.vectors_in(64) == 1 || self.device.architecture.vector_registers >= 32
    }
}

/// A `kernel` function, and the files of the program that holds it.
#[derive(Clone)]
pub struct Entry {
    pub name: &'static CStr,
    pub sources: Vec<&'static str>,
    /// Work-items in a group of the GPU style.
    pub group_size: fn(Shape) -> usize,
    /// The most registers for a work-item in a rigid kernel or a group of 256, where the compiler takes such a limit.
    pub register_limit: Option<usize>,
    /// Changes the driver's binary, which is then built again.
    pub edit: Option<Edit>,
}

pub type Edit = fn(&[u8]) -> Result<Vec<u8>>;

impl Entry {
    pub fn new(name: &'static CStr, sources: &[&'static str]) -> Self {
        Self {
            name,
            sources: sources.into(),
            group_size: Shape::group_size,
            register_limit: None,
            edit: None,
        }
    }
}

/// A test that a shape has to pass, and the sentence that says so.
pub type Rule = (fn(Shape) -> bool, &'static str);

#[derive(Clone)]
pub struct Description {
    /// The target's, unless the kernel is written in one style only.
    pub style: Style,
    /// Whether calls come to use it on the target, when no engine is forced.
    pub is_used: bool,
    pub main: Entry,
    /// What runs before `main`, in its shape. One with the same sources shares its program.
    pub preparations: Vec<Entry>,
    pub options: Vec<(&'static str, usize)>,
    /// Whether it needs OpenCL C 3.0, and not 1.2.
    pub needs_later_language: bool,
    /// In the order of [`Shape::FIELDS`].
    pub shape: [usize; 6],
    /// The values worth trying for each field. A field with none has to keep its value.
    pub choices: [&'static [usize]; 6],
    pub rule: Option<Rule>,
    /// An upper bound on the reals in a group's local memory, or on the stack in the CPU style. The second
    /// argument is the reals in an element.
    pub memory: fn(Shape, usize) -> usize,
    /// The next shape to try on a smaller device, if there is any.
    pub shrunk: fn(Shape) -> Option<Shape>,
}

impl Description {
    /// What most kernels have in common.
    pub fn new(on: Target, name: &'static CStr, sources: &[&'static str]) -> Self {
        Self {
            style: on.style,
            is_used: true,
            main: Entry::new(name, sources),
            preparations: Vec::new(),
            options: Vec::new(),
            needs_later_language: false,
            shape: [1, 1, 1, 1, 1, on.precision.parts()],
            choices: [FIXED; 6],
            rule: None,
            memory: match on.style {
                Style::Cpu => {
                    |shape, parts| 2 * shape.tile_rows() + shape.tile_columns() * shape.depth * parts
                }
                Style::Gpu => |_, _| 0,
            },
            shrunk: Shape::halved,
        }
    }

    /// For a kernel whose routines have no H form.
    pub fn without_half(self, on: Target) -> Self {
        Self { is_used: self.is_used && on.precision != Precision::Half, ..self }
    }

    /// With more `kernel` functions of the same program.
    pub fn with_entries(self, names: &[&'static CStr]) -> Self {
        Self { preparations: names.iter().map(|name| Entry { name, ..self.main.clone() }).collect(), ..self }
    }

    /// For a kernel of halves that writes through `kernels/common/output.cl`: the same, but it writes floats.
    pub fn with_float_output(mut self) -> Self {
        self.options.push(("FLOAT_OUTPUT", 1));
        self
    }

    pub fn with_register_limit(self, registers: usize) -> Self {
        Self { main: Entry { register_limit: Some(registers), ..self.main }, ..self }
    }

    pub fn group_size(&self, entry: &Entry, shape: Shape) -> usize {
        if self.style == Style::Cpu { 1 } else { (entry.group_size)(shape) }
    }

    /// Whether it has only the one shape, and so can prove itself only by launching.
    pub fn is_rigid(&self) -> bool {
        (self.shrunk)(Shape::from_values(self.shape)).is_none()
    }

    /// The shipped shape, shrunk until its groups have at most `most_items` and fit in local memory.
    pub fn fitted(&self, on: Target, most_items: usize) -> Shape {
        let mut shape = Shape::from_values(self.shape);
        while self.check_limits(shape, on, most_items).is_err()
            && let Some(smaller) = (self.shrunk)(shape)
        {
            shape = smaller;
        }
        shape
    }

    /// Says why a shape cannot be used, if it cannot.
    pub fn check(&self, shape: Shape, on: Target) -> std::result::Result<(), String> {
        for (index, (value, shipped)) in shape.values().into_iter().zip(self.shape).enumerate() {
            let field = Shape::FIELDS[index];
            match self.choices[index] {
                choices if value == shipped || choices.contains(&value) => {}
                // A small device may need a smaller group than the one that we ship.
                [] if index < 2 && value < shipped && value.is_power_of_two() && !self.is_rigid() => {}
                [] => return Err(format!("{field} must be {shipped}")),
                choices => return Err(format!("{field} must be one of {choices:?}")),
            }
        }
        let (parts, real_bytes) = (on.precision.parts(), on.precision.real_bytes());
        let room = match self.style {
            Style::Gpu => (
                shape.held_reals() * real_bytes <= MOST_REGISTER_BYTES,
                "a work-item would hold more than its registers can",
            ),
            Style::Cpu => (
                (self.memory)(shape, parts) * real_bytes <= MOST_STACK_BYTES,
                "its arrays would need over 1 MiB of stack",
            ),
        };
        let own = self.rule.map(|(holds, rule)| (holds(shape), rule));
        let mut rules =
            [(shape.width >= parts, "width must hold a whole element"), room].into_iter().chain(own);
        match rules.find(|(holds, _)| !holds) {
            Some((_, rule)) => Err(rule.into()),
            None => self.check_limits(shape, on, on.device.max_group_size),
        }
    }

    fn check_limits(&self, shape: Shape, on: Target, most_items: usize) -> std::result::Result<(), String> {
        let (items, most_bytes) = (self.group_size(&self.main, shape), on.device.local_bytes);
        let bytes = (self.memory)(shape, on.precision.parts()) * on.precision.real_bytes();
        if items > most_items {
            Err(format!("a group of {items} work-items is over the limit of {most_items}"))
        } else if self.style == Style::Gpu && bytes > most_bytes {
            Err(format!("{bytes} bytes of local memory are over the limit of {most_bytes}"))
        } else {
            Ok(())
        }
    }
}
