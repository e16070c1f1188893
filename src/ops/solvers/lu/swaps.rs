//! Row exchanges.

use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Stack, Style};
use crate::ops::scratch::pieces;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid, Workspace};

const IN_TURN: &str = files!("solvers/lu/swap");

pub static SWAP_ROWS: Kernel = Kernel::new("swap_rows", |on| {
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, 1, 4, 1, on.width()],
            ..Description::new(on, c"swap_in_turn", &[WIDE, STACK, IN_TURN])
        },
        Style::Gpu => Description {
            shape: [256, 1, 8, 1, 8, on.precision.parts()],
            memory: |shape, _| shape.item_rows.max(3) * shape.group_size() + 4,
            shrunk: Shape::with_half_the_items,
            ..Description::new(
                on,
                c"swap_in_turn",
                &[WIDE, STACK, IN_TURN, files!("solvers/lu/swap_gpu", "solvers/lu/swap_planned")],
            )
        }
        .with_entries(&[c"swap_in_runs", c"plan_moves", c"make_moves"]),
    }
    .without_half(on)
});

/// Row `first_row + i` changes places with the one that pivot `i` names, counting from 1.
#[derive(Clone, Copy)]
pub struct Swaps<'a> {
    pub pivots: Stack<'a>,
    pub first_row: usize,
    /// Whether the last comes first, which undoes them.
    pub is_backwards: bool,
}

pub fn swap_rows(call: &mut Call, swaps: Swaps, a: Stack) -> Result<()> {
    /// A group's exchanges wait for each other, so this bounds the length of a launch.
    const MOST_AT_ONCE: usize = 8192;
    let mut parts: Vec<_> = pieces(swaps.pivots.rows(), MOST_AT_ONCE).collect();
    if swaps.is_backwards {
        parts.reverse();
    }
    parts.into_iter().try_for_each(|part| {
        launch(
            call,
            Swaps { first_row: swaps.first_row + part.start, pivots: swaps.pivots.with_rows(part), ..swaps },
            a,
        )
    })
}

fn launch(call: &mut Call, Swaps { pivots, first_row, is_backwards }: Swaps, a: Stack) -> Result<()> {
    const MOST_IN_TURN_ON_A_GPU: usize = 8;
    const MOST_UNPLANNED: usize = 256;
    let is_backwards = usize::from(is_backwards);
    let grid = |groups| Grid::moving(groups, 4 * pivots.rows() * a.columns() * a.count);
    if call.style() == Style::Gpu && a.count == 1 && !a.first.transposed && pivots.rows() > MOST_UNPLANNED {
        let moves = 2 * pivots.rows();
        let planned = |call: &mut Call, Workspace { buffer: plan, .. }: Workspace| {
            call.retrying(|call| {
                let program = call.preparation(&SWAP_ROWS, c"plan_moves")?;
                let planning = Grid::moving(moves.div_ceil(program.group_size), moves);
                call.launch_before_more(program, planning, &[&a, &pivots, &first_row, &is_backwards, &plan])?;
                call.launch(
                    call.preparation(&SWAP_ROWS, c"make_moves")?,
                    grid(a.columns()),
                    &[&a, &plan, &moves],
                )
            })
        };
        if call.with_workspace_if_free(moves * size_of::<[i32; 2]>(), planned)? {
            return Ok(());
        }
    }
    if call.style() == Style::Gpu && pivots.rows() > MOST_IN_TURN_ON_A_GPU {
        return call.with_entry(&SWAP_ROWS, c"swap_in_runs", |call, program| {
            let groups = a.columns().div_ceil(program.shape.depth) * a.count;
            call.launch(program, grid(groups), &[&a, &pivots, &first_row, &is_backwards])
        });
    }
    let width: usize = match call.style() {
        Style::Gpu => 1,
        Style::Cpu if a.first.transposed => 128,
        Style::Cpu => 16,
    };
    call.with_entry(&SWAP_ROWS, c"swap_in_turn", |call, program| {
        let groups = (a.columns().div_ceil(width) * a.count).div_ceil(program.group_size);
        call.launch(program, grid(groups), &[&a, &pivots, &first_row, &is_backwards, &a.count, &width])
    })
}
