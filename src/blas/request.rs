//! One call of a routine: its checks, then its hand-over to the runtime.

use super::checks::Check;
use super::operand::Operand;
use super::setup;
use super::status::*;
use crate::cl::{Event, EventRef, Queue};
use crate::diag::Work;
use crate::error::Result;
use crate::model::Precision;
use crate::ops;
use crate::runtime::{self, Call, Queues, Routine};

/// The event that covers a routine's whole result, if the caller asked for one.
pub type Completion = Result<Option<Event>>;

/// The caller's wait list. `None` stands for a count above 0 with no list.
#[derive(Clone, Copy, Debug)]
pub struct WaitList<'a>(pub Option<&'a [EventRef<'a>]>);

impl<'a> WaitList<'a> {
    fn present(self) -> Result<&'a [EventRef<'a>]> {
        match self.0 {
            Some(events) => Ok(events),
            None => refuse!(clblasInvalidEventWaitList, "eventWaitList is NULL but its count is not 0"),
        }
    }

    pub(super) fn events(self) -> Result<&'a [EventRef<'a>]> {
        let events = self.present()?;
        if let Some(index) = events.iter().position(|event| event.is_null()) {
            refuse!(clblasInvalidEventWaitList, "eventWaitList[{index}] is NULL");
        }
        Ok(events)
    }
}

/// What every routine is given, apart from its operands.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub name: &'static str,
    pub precision: Precision,
    /// Empty for a count of 0 or a null array. Entries may be null.
    pub queues: &'a [Queue<'a>],
    pub wait_list: WaitList<'a>,
    pub wants_event: bool,
}

impl Request<'_> {
    /// Makes the checks in order, and runs `body` if all pass.
    pub(super) fn submit(
        &self,
        checks: &[Check],
        operands: &[&dyn Operand],
        work: Work,
        body: impl Fn(&mut Call) -> Result<()>,
    ) -> Completion {
        checks.iter().try_for_each(|&check| self.check(check, operands))?;
        let wait_list = self.wait_list.events()?;
        let mut usable = self.queues.iter().copied().filter(|queue| !queue.is_null());
        let main = usable.next().unwrap_or(Queue::NULL);
        let others: Vec<Queue> = usable.collect();
        runtime::run(
            ops::kernels(),
            Routine { name: self.name, precision: self.precision, work },
            Queues { main, others: &others, wait_list, wants_event: self.wants_event },
            body,
        )
    }

    /// The work of reading or writing this many elements.
    pub(super) fn traffic(&self, elements: f64) -> Work {
        Work::Bytes(elements * self.precision.element_bytes() as f64)
    }

    /// The work of `share` of an m x n x k product.
    pub(super) fn arithmetic(&self, sizes: [usize; 3], share: f64) -> Work {
        let flops_per_term = if self.precision.is_complex() { 8.0 } else { 2.0 };
        Work::Flops(sizes.iter().fold(flops_per_term * share, |flops, &size| flops * size as f64))
    }

    /// Inlined, so that a routine's list of checks becomes straight code.
    #[inline(always)]
    fn check(&self, check: Check, operands: &[&dyn Operand]) -> Result<()> {
        const NO_QUEUES: &str = "numCommandQueues is 0 or commandQueues is NULL";
        let first_null = || self.queues.iter().position(|queue| queue.is_null());
        match check {
            Check::SetUp => setup::require(),
            Check::Types => operands.iter().try_for_each(|operand| operand.check_type()),
            Check::Operands => {
                operands.iter().try_for_each(|operand| operand.check(self.precision.element_bytes()))
            }
            Check::Transpose(Err(message)) => refuse!(clblasInvalidValue, "{message}"),
            Check::QueueArray if self.queues.is_empty() => refuse!(clblasInvalidValue, "{NO_QUEUES}"),
            Check::FirstQueue if first_null() == Some(0) => {
                refuse!(clblasInvalidCommandQueue, "commandQueues[0] is NULL")
            }
            Check::AnyQueue if self.queues.iter().all(|queue| queue.is_null()) => {
                refuse!(clblasInvalidCommandQueue, "every entry of commandQueues is NULL")
            }
            Check::EveryQueue if self.queues.is_empty() => refuse!(clblasInvalidCommandQueue, "{NO_QUEUES}"),
            Check::EveryQueue => match first_null() {
                Some(index) => refuse!(clblasInvalidCommandQueue, "commandQueues[{index}] is NULL"),
                None => Ok(()),
            },
            Check::WaitList => self.wait_list.present().map(drop),
            Check::WaitEntries => self.wait_list.events().map(drop),
            Check::Transpose(Ok(())) | Check::QueueArray | Check::FirstQueue | Check::AnyQueue => Ok(()),
        }
    }
}
