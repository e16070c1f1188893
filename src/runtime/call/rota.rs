//! Launches whose jobs a CPU's cores share among themselves. `kernels/common/rota.cl` has the other side.

use super::Call;
use crate::cl::Mem;
use crate::error::Result;
use crate::model::Style;
use crate::runtime::grid::Grid;
use crate::runtime::workspace::Sequence;
use crate::settings::MEGABYTE;

const COUNTER_PITCH: usize = 16;
/// With less workspace, a chunk for each queue could take from what a product needs, and so change its sums.
const LEAST_ROOM: usize = 64 * MEGABYTE;

impl Call<'_> {
    /// `grid` has a group for each job. `launch` gets it with null counters, or one with a group for each core.
    pub fn with_rota(
        &mut self,
        grid: Grid,
        launch: impl Fn(&mut Self, Grid, Mem) -> Result<()>,
    ) -> Result<()> {
        let mut shared = grid;
        shared.groups = grid.groups.min(self.device().compute_units);
        let suits = self.style() == Style::Cpu
            && (2..self.device.pool.counters() / COUNTER_PITCH).contains(&shared.groups)
            && grid.groups <= i32::MAX as usize
            && self.workspace_room >= LEAST_ROOM
            // Otherwise each call that is waiting would hold a chunk.
            && matches!(self.sequence, Sequence::InOrder(_));
        match suits && self.with_workspace_if_free(1, |call, chunk| launch(call, shared, chunk.counters))? {
            true => Ok(()),
            false => launch(self, grid, Mem::NULL),
        }
    }
}
