//! The ways to multiply matrices, one module each. [`choice`] finds the quickest plan of any of them, and
//! [`launch`] runs it. `shared` has the parts that they are made of.

mod choice;
mod direct;
mod hopper;
mod launch;
mod mma;
mod portable;
mod proof;
mod recent;
mod shared;
mod vector;

pub use choice::takes_guarded_engine;
pub use launch::run;
pub use shared::combine;
pub use shared::task::{BatchEntry, Product, Task};

use self::shared::plan::Plan;
use crate::cl::Mem;
use crate::diag::log;
use crate::error::Result;
use crate::kernel::{Kernel, Shape, Target};
use crate::runtime::Call;
use crate::settings::Settings;

/// Of two plans that cost the same, the earlier engine's is taken.
pub static ENGINES: &[&dyn Engine] =
    &[&direct::Direct, &vector::Vector, &portable::Portable, &hopper::Hopper, &hopper::Scaled, &mma::Mma];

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

    /// The tiles and the workspace, with the depth whole. `None` if the kernel cannot run the task.
    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan>;

    /// What a plan costs, closely enough to rank it.
    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        shared::estimate::cycles(call, task, plan)
    }

    /// Whether it may find, on the device, that the operands do not suit it. Triangular ones never do.
    fn is_guarded(&self) -> bool {
        false
    }

    /// What it costs when its guard turns the operands away.
    fn cycles_at_worst(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        self.cycles(call, task, plan)
    }

    /// Looks at the operands once, for all the parts that the task may then run in.
    fn survey(&self, _: &mut Call, _: &Task, _: &Plan, _workspace: Mem) -> Result<()> {
        Ok(())
    }

    /// Makes the launches that come before the multiply, and gives the task as they leave it.
    fn prepare<'a>(
        &self,
        call: &mut Call,
        task: &Task<'a>,
        plan: &Plan,
        workspace: Mem<'a>,
    ) -> Result<Task<'a>> {
        if plan.panel_bytes() == 0 { Ok(*task) } else { shared::packing::pack(call, task, plan, workspace) }
    }
}

pub fn named(name: &str) -> Option<&'static dyn Engine> {
    ENGINES.iter().copied().find(|engine| engine.name() == name)
}

pub fn owner(kernel: &Kernel) -> Option<&'static dyn Engine> {
    ENGINES.iter().copied().find(|engine| engine.kernels().contains(&kernel))
}

/// The engine that the settings ask for.
pub fn forced(settings: &Settings) -> Option<&'static dyn Engine> {
    let name = settings.engine.as_ref()?;
    named(name).or_else(|| {
        let names: String = ENGINES.iter().flat_map(|engine| [", ", engine.name()]).collect();
        log::warning(format_args!("CLBLAS_ENGINE={name:?} is not one of auto{names}; using auto"));
        None
    })
}
