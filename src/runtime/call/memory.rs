//! The device memory that a call borrows or makes.

use std::ops::RangeInclusive;

use super::Call;
use crate::cl::{Buffer, Mem, Trouble};
use crate::diag::log;
use crate::error::Result;
use crate::model::Style;

/// Device memory that is a call's own until [`Call::with_workspace`] returns.
#[derive(Clone, Copy, Debug)]
pub struct Workspace<'a> {
    pub buffer: Mem<'a>,
    pub bytes: usize,
    /// [`Call::counters`] zeros, which a kernel has to leave as it found them.
    pub counters: Mem<'a>,
}

impl Call<'_> {
    pub fn upload(&self, contents: &[u8]) -> Result<Buffer> {
        Buffer::with_contents(self.device.builder.hold.context(), contents)
    }

    /// Memory beside the workspace. OpenCL keeps it until the launches that use it have ended.
    pub fn new_buffer(&self, bytes: usize) -> Result<Buffer> {
        self.device.pool.new_buffer(self.context(), bytes)
    }

    /// Waits for the queue, so it is only for tests and `clblas verify`.
    pub fn read(&self, buffer: Mem, bytes: usize) -> Result<Vec<u8>> {
        self.queues.main.read(buffer, bytes)
    }

    /// The most workspace that a plan may count on. It does not depend on what other calls are doing,
    /// so neither does the order of a sum. After a refusal it is zero.
    pub fn workspace_room(&self) -> usize {
        self.workspace_room
    }

    /// How many come with each workspace: none, unless the last group of a launch can finish the others' work.
    pub fn counters(&self) -> usize {
        if self.style() == Style::Gpu { self.device.pool.counters() } else { 0 }
    }

    /// Runs `launches` with as many of `bytes` as can be had. Returns false, with nothing enqueued, if
    /// not even the least can. The launches may ask for workspace of their own.
    pub fn with_workspace(
        &mut self,
        bytes: RangeInclusive<usize>,
        launches: impl FnOnce(&mut Self, Workspace) -> Result<()>,
    ) -> Result<bool> {
        let (least, mut most) = (*bytes.start(), self.workspace_room.min(*bytes.end()));
        let chunk = loop {
            if most < least {
                return Ok(self.note_refusal(least));
            }
            match self.take_chunk(most, most == least)? {
                Some(chunk) => break chunk,
                None if most == least => return Ok(self.note_refusal(least)),
                None => most = (most / 2).max(least),
            }
        };

        let counters = chunk.counters.as_ref().map_or(Mem::NULL, Buffer::handle);
        let (before, workspace) =
            (self.launches, Workspace { buffer: chunk.buffer.handle(), bytes: chunk.bytes, counters });
        let outer = self.workspace_needs_event;
        self.workspace_needs_event |= chunk.needs_event;
        let forks = self.forks;
        let outcome = launches(self, workspace);
        let joined = if self.forks > forks { self.rejoin() } else { Ok(()) };
        // A launch that was refused halfway has not put the counters back.
        self.workspace_needs_event = outer;
        self.give_back(chunk, self.launches > before && joined.is_ok() && outcome.is_ok());
        match outcome.and(joined) {
            // Some drivers find out only at a buffer's first use that there is no memory for it.
            Err(error) if Trouble::of(&error) == Some(Trouble::NoDeviceMemory) && self.launches == before => {
                Ok(self.note_refusal(least))
            }
            outcome => outcome.map(|()| true),
        }
    }

    /// The same, for memory that can be found elsewhere. A refusal leaves the room for later plans as it was, and
    /// so the order of their sums.
    pub fn with_workspace_if_free(
        &mut self,
        bytes: usize,
        launches: impl FnOnce(&mut Self, Workspace) -> Result<()>,
    ) -> Result<bool> {
        let room = self.workspace_room;
        let has_run = self.with_workspace(bytes..=bytes, launches)?;
        if !has_run {
            self.workspace_room = room;
        }
        Ok(has_run)
    }

    fn note_refusal(&mut self, bytes: usize) -> bool {
        log::info(format_args!(
            "{}: {bytes} bytes of workspace are not to be had; going on without",
            self.routine.name
        ));
        self.workspace_room = 0;
        false
    }
}
