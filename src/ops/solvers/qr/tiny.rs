//! A GPU's batches of matrices so small that each takes one work-item.

use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, files};
use crate::model::{Stack, Style};
use crate::ops::solvers::NUMBERS;
use crate::ops::stacks::{STACK, grid_in_place};
use crate::runtime::{Call, Compiled};

/// With fewer in a group, a tile for each is quicker.
const FEWEST_IN_A_GROUP: usize = 15;

pub static TINY: Kernel = Kernel::new("qr_tiny", |on| {
    let sources = [STACK, NUMBERS, files!("common/phase", "solvers/reflector", "solvers/qr/tiny")];
    Description {
        style: Style::Gpu,
        is_used: on.is_gpu_style(),
        shape: [64, 1, 1, 1, on.by_size([8192, 4096, 2048]), on.precision.parts()],
        choices: [&[1, 2, 4, 8, 16, 32], &[], &[], &[], &[32, 64, 128, 256, 512, 1024, 2048, 4096], &[]],
        memory: |shape, parts| shape.depth * parts,
        shrunk: |shape| Some(Shape { depth: shape.depth / 2, ..shape.with_half_the_items()? }),
        ..Description::new(on, c"tiny", &sources)
    }
    .without_half(on)
});

/// The kernel, and the matrices of one shape that each of its groups takes.
pub struct Tiny<'a> {
    program: &'a Compiled,
    each: usize,
}

impl<'a> Tiny<'a> {
    pub fn new(call: &Call<'a>, a: Stack) -> Result<Option<Self>> {
        let (size, device) = (a.rows() * a.columns(), call.device());
        let fits = |shape: Shape| size * FEWEST_IN_A_GROUP <= shape.depth;
        let is_crowd = call.style() == Style::Gpu && a.count > device.compute_units;
        if !is_crowd
            || !fits(call.expected_shape(&TINY))
            || !device.allows_turns(size * (2 * size.isqrt() + 32))
        {
            return Ok(None);
        }
        let program = call.program(&TINY)?;
        let each = (((program.shape.depth / size).max(1) - 1) | 1).min(program.group_size);
        Ok(fits(program.shape).then_some(Self { program, each }))
    }

    pub fn factor(&self, call: &mut Call, a: Stack, tau: Stack) -> Result<()> {
        self.launch(call, [a, tau], false)
    }

    pub fn form_q(&self, call: &mut Call, a: Stack, tau: Stack) -> Result<()> {
        self.launch(call, [a, tau], true)
    }

    fn launch(&self, call: &mut Call, operands: [Stack; 2], forms_q: bool) -> Result<()> {
        let [a, tau] = if operands[0].first.conjugated { operands.map(Stack::conjugated) } else { operands };
        let grid = grid_in_place(a.count.div_ceil(self.each), a, 2 * tau.rows());
        call.launch(self.program, grid, &[&a, &tau, &a.count, &self.each, &usize::from(forms_q)])
    }
}
