//! The way from every routine to the library's checks and operations.

use clBLAS::blas::{Completion, Request, WaitList, setup};
use clBLAS::diag::log;
use clBLAS::model::Precision;
use clBLAS::settings;

use crate::error::{Result, Step, refuse, within};
use crate::memory::{self, Use};
use crate::queue::{Outcome, Queue, queue_handle};

/// A routine in one precision, under the name that messages and the profile give it.
#[derive(Clone, Copy)]
pub(crate) struct Routine {
    pub name: &'static str,
    pub precision: Precision,
}

/// `routine!(gemm<T>)` is the [`Routine`] that is called `gemm<f32>` if `T` is `f32`.
macro_rules! routine {
    ($name:ident<$element:ty>) => {{
        use clBLAS::model::Precision::*;
        let precision = <$element as $crate::element::Number>::PRECISION;
        let name = match precision {
            Half => concat!(stringify!($name), "<f16>"),
            Single => concat!(stringify!($name), "<f32>"),
            Double => concat!(stringify!($name), "<f64>"),
            ComplexSingle => concat!(stringify!($name), "<Complex32>"),
            ComplexDouble => concat!(stringify!($name), "<Complex64>"),
        };
        $crate::call::Routine { name, precision }
    }};
}
pub(crate) use routine;

impl Routine {
    /// `body` compares the operands' shapes, which C has no way to get wrong, and calls a function of `blas`.
    #[inline]
    pub fn run<Q: Queue>(
        self,
        queue: Q,
        uses: &[Use],
        body: impl FnOnce(&Request) -> Completion,
    ) -> Result<Q::Output> {
        let Self { name, precision } = self;
        settings::load();
        // A store at every call would have threads contend for the flag.
        if setup::require().is_err() {
            setup::set_up();
        }
        log::trace(format_args!("{name}"));
        let (queues, wait_list) = (&[queue_handle(queue.command_queue())], WaitList(Some(queue.wait_list())));
        within(name, || {
            memory::check(queues[0], uses)?;
            body(&Request { name, precision, queues, wait_list, wants_event: Q::Output::WANTS_EVENT })
        })
        .map(Q::Output::from_event)
    }
}

#[inline]
pub(crate) fn require_len(name: &str, len: usize, needed: usize) -> Step {
    if len != needed {
        refuse!(clblasInvalidDim, "{name} has length {len} but must have length {needed}");
    }
    Ok(())
}

#[inline]
pub(crate) fn require_shape(name: &str, shape: [usize; 2], needed: [usize; 2]) -> Step {
    if shape != needed {
        let ([rows, columns], [m, n]) = (shape, needed);
        refuse!(clblasInvalidDim, "{name} is {rows}x{columns} but must be {m}x{n}");
    }
    Ok(())
}
