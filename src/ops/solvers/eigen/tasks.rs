//! Launches the steps of a reduction, each of which has two stages of tasks. `kernels/solvers/eigen/tasks.cl` deals them out.

use std::ops::Range;

use super::has_ptx;
use crate::error::Result;
use crate::kernel::{Kernel, Target, files};
use crate::model::Style;
use crate::runtime::{Bind, Binder, Call, Grid};

/// What both reductions start with, after [`super::COMMON`].
pub const TASKS: &str = files!("solvers/eigen/sums", "solvers/eigen/tasks", "solvers/eigen/rows");
/// Matrices are padded to a multiple of so many rows, which every strip of the kernels divides.
pub const GRAIN: usize = 32;

pub fn options(on: Target) -> Vec<(&'static str, usize)> {
    vec![("GRAIN", GRAIN), ("GROUPS_DRAW", groups_draw(on).into()), has_ptx(on)]
}

/// A core that waits for another may keep it from running, and its launches are cheap beside its tasks.
fn groups_draw(on: Target) -> bool {
    on.style == Style::Gpu && on.device.groups_can_cooperate
}

/// The groups that each of `count` matrices gets, if so many fill a compute unit.
pub fn team_for(call: &Call, groups_in_a_unit: usize, count: usize) -> usize {
    (groups_in_a_unit * call.device().compute_units / count).max(1)
}

/// Fills a kernel's struct of `long`s.
pub struct Words<const N: usize>(pub [usize; N]);

impl<const N: usize> Bind for Words<N> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        binder.words(&self.0.map(|word| word as i64))
    }
}

/// The stages of one panel.
pub struct Stages {
    pub stages: usize,
    /// Those of a matrix in a step's two stages.
    pub tasks: [usize; 2],
    /// What a matrix's first stage reads.
    pub elements: usize,
    pub count: usize,
    pub team: usize,
}

impl Stages {
    /// The kernel's parameters are the `arguments` and then the schedule.
    pub fn run(&self, call: &mut Call, kernel: &'static Kernel, arguments: &[&dyn Bind]) -> Result<()> {
        let mut done = 0;
        while done < self.stages {
            done = call.retrying(|call| {
                let program = call.program(kernel)?;
                let draws = self.team > 1 && groups_draw(call.target()) && !program.is_plain;
                let stages = done..(done + self.stages_at_once(call, draws)).min(self.stages);
                let groups = match stages.len() {
                    1 => self.tasks[done % 2],
                    _ => self.team.min(self.tasks[0].max(self.tasks[1])),
                };
                let (tickets, draws) = (self.tickets(stages.clone()), draws && stages.len() > 1);
                let [opening, closing] = self.tasks;
                let schedule = Words([tickets.start, tickets.end, opening, closing, groups, draws.into()]);
                let grid = self.grid(groups, stages.len());
                call.launch_before_more(program, grid, &[arguments, &[&schedule]].concat())?;
                Ok(stages.end)
            })?;
        }
        Ok(())
    }

    /// A launch whose groups draw must not be so long that it is cut into parts.
    fn stages_at_once(&self, call: &Call, draws: bool) -> usize {
        if !(draws || self.team == 1) || call.device().loop_limit.is_some() {
            return 1;
        }
        ((1.0 / self.grid(1, 1).length(call.target())) as usize).clamp(1, self.stages)
    }

    fn grid(&self, groups: usize, stages: usize) -> Grid {
        Grid::moving(groups * self.count, self.elements * stages * self.count)
    }

    fn tickets(&self, stages: Range<usize>) -> Range<usize> {
        let first_of = |stage: usize| stage.div_ceil(2) * self.tasks[0] + stage / 2 * self.tasks[1];
        first_of(stages.start)..first_of(stages.end)
    }
}
