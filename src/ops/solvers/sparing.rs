//! Leaves the right-hand sides as they were if a factorisation fails, although only the device knows that.

use super::workspace::{Lent, Needs, Part, room_for_parts};
use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::{Matrix, Stack};
use crate::ops::scratch::pieces;
use crate::ops::stacks::{STACK, element_by_element, groups_for};
use crate::runtime::{Call, Grid};

pub static SPARE: Kernel =
    Kernel::new("spare", |on| element_by_element(on, c"spare", &[STACK, files!("solvers/spare")]));

/// Has `factor` write `info`, and `solve` work on each portion of the columns of `b`. Unless `info` is 0, that work is
/// undone from a copy. Both are lent what `needs` asks for.
pub fn factor_and_solve(
    call: &mut Call,
    mut needs: Needs,
    (b, info): (Matrix, Stack),
    factor: impl Fn(&mut Call, Lent) -> Result<()>,
    solve: impl Fn(&mut Call, Lent, Stack) -> Result<()>,
) -> Result<()> {
    call.program(&SPARE)?;
    let room = room_for_parts(call).saturating_sub(needs.bytes(call)) / 16 * 15;
    let fitting = (room / (b.rows() * call.precision().value_bytes())).max(1);
    let width = b.columns().div_ceil(b.columns().div_ceil(fitting));
    let claim = needs.add([Part::values(b.rows() * width, 1)]);
    needs.lend(call, 1, |call, _, lent| {
        let [copy] = lent.get(claim);
        factor(call, lent)?;
        pieces(b.columns(), width).try_for_each(|columns| {
            let portion = Stack::from(b.with_columns(columns));
            launch(call, [portion, copy, info], false)?;
            solve(call, lent, portion)?;
            launch(call, [portion, copy, info], true)
        })
    })
}

fn launch(call: &mut Call, [b, copy, info]: [Stack; 3], is_back: bool) -> Result<()> {
    call.with_entry(&SPARE, c"spare", |call, program| {
        let groups = groups_for(program, b.elements()).min(8 * call.device().compute_units);
        call.launch(
            program,
            Grid::moving(groups, 2 * b.elements()),
            &[&b, &copy, &info, &usize::from(is_back)],
        )
    })
}
