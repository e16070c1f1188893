//! The host's side of a call: making its inputs, and judging its outputs by an independent reference.

mod attacks;
mod columns;
mod effect;
mod equation;
mod factors;
mod guards;
mod inputs;
mod non_finite;
mod patterns;
mod reference;
mod scalar_results;
mod solvers;
mod sum;
mod tolerance;
mod twofold;
mod values;
mod view;

pub use effect::Effect;
pub use equation::Coverage;
pub use guards::check_guards;
pub use inputs::Inputs;
pub use tolerance::show;
pub use twofold::Twofold;
pub use view::View;
