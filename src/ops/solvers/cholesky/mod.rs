//! Cholesky's factorisation, and solves with its factor.

mod tiles;

pub use tiles::TILES;

use super::{FAILURE, HELD, NUMBERS, half_way, portion_for_a_core};
use crate::error::Result;
use crate::kernel::{Description, Kernel, WIDE, files};
use crate::model::Triangle::Lower;
use crate::model::{Scalar, Stack, Style};
use crate::ops::stacks::{self, Exchanges, STACK, Substitution, grid_in_place};
use crate::runtime::{Call, Compiled};

const ROOT: &str = files!("solvers/cholesky/root");

pub static CHOLESKY: Kernel = Kernel::new("cholesky", |on| {
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, 1, 1, 128, on.width()],
            memory: |shape, parts| shape.depth * (shape.depth * parts + 2 * shape.width),
            ..Description::new(
                on,
                c"cholesky",
                &[WIDE, STACK, NUMBERS, FAILURE, HELD, ROOT, files!("solvers/cholesky/cpu")],
            )
        },
        Style::Gpu => Description {
            shape: [on.by_size([64, 64, 32]), 1, 1, 1, 1, on.precision.parts()],
            memory: |shape, parts| shape.group_size() * (shape.group_size() + 1) / 2 * parts,
            ..Description::new(
                on,
                c"cholesky",
                &[STACK, NUMBERS, FAILURE, ROOT, files!("solvers/cholesky/small_gpu")],
            )
        },
    }
    .without_half(on)
});

fn largest_order(call: &Call, program: &Compiled) -> usize {
    if call.style() == Style::Cpu { program.shape.depth } else { program.group_size }
}

/// Replaces the lower triangle of `a` with the L of `a = L L^H`.
pub fn cholesky(call: &mut Call, a: Stack, info: Stack) -> Result<()> {
    /// Up to this order a matrix would leave most of a tile empty.
    const SMALL: usize = 32;
    if call.style() == Style::Gpu && a.rows() > SMALL.min(call.expected_shape(&CHOLESKY).group_size()) {
        return tiles::factor(call, a, info);
    }
    if a.rows() > largest_order(call, call.program(&CHOLESKY)?) {
        stacks::prepare_to_solve(call, a)?;
    }
    factor(call, a, 0, info)
}

/// `a` starts at row `origin` of the caller's matrix.
fn factor(call: &mut Call, a: Stack, origin: usize, info: Stack) -> Result<()> {
    call.with_entry(&CHOLESKY, c"cholesky", |call, program| {
        let (order, largest) = (a.rows(), largest_order(call, program));
        if order <= largest {
            let portion = match call.style() {
                Style::Cpu => portion_for_a_core(a),
                Style::Gpu => largest / order,
            };
            let grid = grid_in_place(a.count.div_ceil(portion), a, order / 2);
            return call.launch(program, grid, &[&a, &info, &a.count, &origin, &portion]);
        }
        let cut = half_way(order, largest);
        let (leading, coupling) = (a.submatrix(0..cut, 0..cut), a.submatrix(cut..order, 0..cut));
        factor(call, leading, origin, info)?;
        stacks::solve(call, Scalar::ONE, leading.triangle(Lower).conjugated(), coupling.transposed())?;
        subtract_panel(call, a, cut)?;
        factor(call, a.submatrix(cut..order, cut..order), origin + cut, info)
    })
}

/// Takes the first `width` columns of `a`, which are factored, out of the others.
fn subtract_panel(call: &mut Call, a: Stack, width: usize) -> Result<()> {
    let rest = width..a.rows();
    let (panel, trailing) = (a.submatrix(rest.clone(), 0..width), a.submatrix(rest.clone(), rest));
    stacks::gemm(call, Scalar::MINUS_ONE, panel, panel.adjoint(), Scalar::ONE, trailing.hermitian(Lower))
}

/// `b = inverse(L L^H) b`, where L is the lower triangle of `factor`.
pub fn cholesky_solve(call: &mut Call, factor: Stack, b: Stack) -> Result<()> {
    let triangles = &[factor.triangle(Lower), factor.triangle(Lower).adjoint()];
    if Substitution::takes(call, b) {
        return Substitution { alpha: Scalar::ONE, triangles, exchanges: Exchanges::None }.run(call, b);
    }
    stacks::prepare_to_solve(call, b)?;
    triangles.iter().try_for_each(|&triangle| stacks::solve(call, Scalar::ONE, triangle, b))
}
