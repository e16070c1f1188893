//! What a way of multiplying matrices has to say of itself.

use super::plan::Plan;
use super::shared::estimate;
use super::task::Task;
use crate::kernel::{Kernel, Shape, Target};
use crate::runtime::Call;
use crate::settings::Settings;

pub type Choice = (&'static dyn Engine, Plan);

pub trait Engine: Sync {
    /// As `CLBLAS_ENGINE` knows it.
    fn name(&self) -> &'static str;

    fn kernels(&self) -> &'static [&'static Kernel];

    /// Why it can run nothing at all here, if so.
    fn obstacle(&self, _: Target, _: &Settings) -> Option<&'static str> {
        None
    }

    /// The engine that is left out while this one works, and that takes over if it fails.
    fn supersedes(&self) -> Option<&'static str> {
        None
    }

    /// The kernels that are worth weighing for a task.
    fn candidates(&self, _: &Call, _: &Task) -> &'static [&'static Kernel] {
        self.kernels()
    }

    /// A kernel so plainly the best that weighing would take longer than it could save.
    fn outright(&self, _: &Call, _: &Task) -> Option<&'static Kernel> {
        None
    }

    /// The stages, the tiles and the workspace, with the depth whole unless the plan has teams. `None` if
    /// the kernel cannot run the task.
    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan>;

    /// What a plan costs, closely enough to rank it.
    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        estimate::cycles(call, task, plan)
    }

    /// For an engine whose guard may find, on the device, that the operands do not suit it: what it then costs.
    fn cycles_if_turned_away(&self, _: &Call, _: &Task, _: &Plan) -> Option<f64> {
        None
    }

    /// Whether it forms only what its guard admits. The launches of a stand-in, which is the best other engine, then
    /// follow its own. Its `cycles_if_turned_away` leave those out.
    fn needs_stand_in(&self) -> bool {
        false
    }

    /// Whether a few long terms among short ones would be left to FMAs or a stand-in, and so prove nothing of it.
    fn is_proved_on_dense_data(&self) -> bool {
        self.needs_stand_in()
    }
}
