//! One device's way through its tiles.
//!
//! The program copies a block to a pinned buffer. From there it goes to a slot on the device, where it stays until
//! the call ends or the slot is needed. Uploads, arithmetic and downloads have a queue each, so they overlap one
//! another and the program's copying. Each slot's last event keeps them in order.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use clBLAS::cl::{self, Buffer, ContextHold, EventRef, OwnQueue};
use clblas_host_common::call::{Block, Call};
use clblas_host_common::protocol::{ToProgram, ToWorker};
use clblas_host_common::tiles::{Tile, Tiling};

use crate::launch::launch_product;
use crate::program::Program;

const DEFAULT_MEMORY_BYTES: usize = 4 << 30;
const LARGEST_BLOCK_BYTES: usize = 32 << 20;
/// Blocks shrink until the memory holds this many.
const LEAST_SLOTS: usize = 128;
const UPLOADS_IN_FLIGHT: usize = 3;
const DOWNLOADS_IN_FLIGHT: usize = 2;
/// Drivers pin whole pages.
const PAGE_BYTES: usize = 4 << 10;

/// How a device's memory is divided.
#[derive(Clone, Copy)]
pub struct Room {
    pub block_bytes: usize,
    most_slots: usize,
}

/// Several slots may wait for one.
type Event = Arc<cl::Event>;

/// A part of the staging memory.
struct Pinned {
    offset: usize,
    memory: cl::Pinned,
}

struct Slot {
    buffer: Buffer,
    holds: Option<Block>,
    last_event: Option<Event>,
    /// By the pipeline's clock.
    last_use: u64,
}

/// A tile on its way back.
struct Download {
    tile: Block,
    pinned: Pinned,
    /// All that was started for it. Drivers need not pass a failure on to what follows.
    events: Vec<Event>,
}

/// Whose tiles these are.
struct Client<'a> {
    /// A rehearsal has none, and works on whatever the buffers hold.
    program: Option<&'a Program>,
    share: usize,
    /// The program wants no more of them.
    has_declined: bool,
}

impl Client<'_> {
    fn ask(&self, message: &ToProgram) -> Result<ToWorker> {
        self.program.map_or(Ok(ToWorker::Copied), |program| program.ask(message))
    }
}

pub struct Pipeline {
    room: Room,
    arithmetic_queue: OwnQueue,
    upload_queue: OwnQueue,
    download_queue: OwnQueue,
    uploads: VecDeque<(Pinned, Event)>,
    downloads: VecDeque<Download>,
    idle_for_downloads: Vec<Pinned>,
    /// The staging memory's address, and the offset from which our part of it is not yet pinned.
    staging: usize,
    unpinned: usize,
    slots: Vec<Slot>,
    /// Those of the tile in hand.
    events: Vec<Event>,
    clock: u64,
    context: ContextHold,
}

impl Room {
    pub fn new(device_bytes: usize, wanted_bytes: Option<usize>) -> Self {
        let default = DEFAULT_MEMORY_BYTES.min(device_bytes / 4);
        let bytes = wanted_bytes.unwrap_or(default).min(device_bytes).max(1 << 20);
        let block_bytes = (bytes / LEAST_SLOTS).min(LARGEST_BLOCK_BYTES) / PAGE_BYTES * PAGE_BYTES;
        Self { block_bytes, most_slots: bytes / block_bytes }
    }

    pub fn bytes(self) -> usize {
        self.most_slots * self.block_bytes
    }

    pub fn staging_bytes(self) -> usize {
        (UPLOADS_IN_FLIGHT + DOWNLOADS_IN_FLIGHT) * self.block_bytes
    }
}

impl Pipeline {
    /// # Safety
    /// The room's staging bytes at `offset` in `staging` stay mapped, and are this pipeline's alone.
    pub unsafe fn new(device: cl::Device, room: Room, staging: usize, offset: usize) -> Result<Self> {
        let context = ContextHold::create(device)?;
        let queue = || OwnQueue::plain(context.context(), device);
        Ok(Self {
            room,
            arithmetic_queue: queue()?,
            upload_queue: queue()?,
            download_queue: queue()?,
            uploads: VecDeque::new(),
            downloads: VecDeque::new(),
            idle_for_downloads: Vec::new(),
            staging,
            unpinned: offset,
            slots: Vec::new(),
            events: Vec::new(),
            clock: 0,
            context,
        })
    }

    pub fn queue(&self) -> cl::Queue<'_> {
        self.arithmetic_queue.handle()
    }

    /// Offers the program each of the tiles in turn, until it declines one. After an error the pipeline is useless.
    pub fn work(
        &mut self,
        program: Option<&Program>,
        share: usize,
        tiling: &Tiling,
        tiles: &[Tile],
    ) -> Result<()> {
        let client = &mut Client { program, share, has_declined: false };
        self.slots.iter_mut().for_each(|slot| slot.holds = None);
        for tile in tiles {
            let steps = tiling.steps(tile);
            let mut output = 0;
            for step in &steps {
                output = self.start(step, client)?;
            }
            if self.downloads.len() == DOWNLOADS_IN_FLIGHT {
                self.finish_oldest(client)?;
            }
            self.download(output, steps[0].c)?;
            if client.has_declined {
                break;
            }
        }
        while !self.downloads.is_empty() {
            self.finish_oldest(client)?;
        }
        Ok(())
    }

    /// Returns the slot of the output.
    fn start(&mut self, step: &Call, client: &mut Client) -> Result<usize> {
        let c = self.slot_for(&step.c, step.reads_output(), client)?;
        let a = self.slot_for(&step.a.stored, true, client)?;
        let b = step.b.map_or(Ok(a), |b| self.slot_for(&b.stored, true, client))?;
        let buffers = [a, b, c].map(|slot| &self.slots[slot].buffer);
        let queue = self.arithmetic_queue.handle();
        let event = launch_product(queue, step, buffers, &self.last_events(&[a, b, c]))?;
        queue.flush()?;
        self.note(&[a, b, c], event);
        Ok(c)
    }

    fn slot_for(&mut self, block: &Block, is_read: bool, client: &mut Client) -> Result<usize> {
        let known = self.slots.iter().position(|slot| slot.holds.as_ref() == Some(block));
        let index = known.map_or_else(|| self.vacant_slot(), Ok)?;
        self.clock += 1;
        (self.slots[index].holds, self.slots[index].last_use) = (Some(*block), self.clock);
        if known.is_none() && is_read {
            // A solve reads its own results.
            while self.downloads.iter().any(|download| download.tile == *block) {
                self.finish_oldest(client)?;
            }
            self.upload(block, index, client)?;
        }
        Ok(index)
    }

    /// An empty one, or else a new one, or else the one that has gone unused the longest.
    fn vacant_slot(&mut self) -> Result<usize> {
        if self.slots.len() < self.room.most_slots && self.slots.iter().all(|slot| slot.holds.is_some()) {
            let buffer = Buffer::new(self.context.context(), self.room.block_bytes)?;
            self.slots.push(Slot { buffer, holds: None, last_event: None, last_use: 0 });
        }
        let age = |&index: &usize| self.slots[index].holds.map(|_| self.slots[index].last_use);
        Ok((0..self.slots.len()).min_by_key(age).unwrap_or(0))
    }

    fn pin_more(&mut self) -> Result<Pinned> {
        let (offset, bytes) = (self.unpinned, self.room.block_bytes);
        self.unpinned += bytes;
        // SAFETY: the promise made to `new`. No more buffers are asked for than can be in flight.
        let memory = unsafe { cl::Pinned::new(self.upload_queue.handle(), self.staging + offset, bytes) }?;
        Ok(Pinned { offset, memory })
    }

    fn upload(&mut self, block: &Block, index: usize, client: &Client) -> Result<()> {
        let is_full = self.uploads.len() == UPLOADS_IN_FLIGHT;
        let pinned = match if is_full { self.uploads.pop_front() } else { None } {
            Some((pinned, event)) => event.wait().map(|()| pinned)?,
            None => self.pin_more()?,
        };
        client.ask(&ToProgram::Load { block: *block, offset: pinned.offset })?;
        let (queue, buffer) = (self.upload_queue.handle(), self.slots[index].buffer.handle());
        let event =
            pinned.memory.upload(queue, buffer, 0..block.staged_bytes(), &self.last_events(&[index]))?;
        queue.flush()?;
        let event = self.note(&[index], event);
        self.uploads.push_back((pinned, event));
        Ok(())
    }

    fn download(&mut self, index: usize, tile: Block) -> Result<()> {
        let pinned = self.idle_for_downloads.pop().map_or_else(|| self.pin_more(), Ok)?;
        let (queue, buffer) = (self.download_queue.handle(), self.slots[index].buffer.handle());
        let event =
            pinned.memory.download(queue, buffer, 0..tile.staged_bytes(), &self.last_events(&[index]))?;
        queue.flush()?;
        self.note(&[index], event);
        self.downloads.push_back(Download { tile, pinned, events: std::mem::take(&mut self.events) });
        Ok(())
    }

    fn finish_oldest(&mut self, client: &mut Client) -> Result<()> {
        let Some(Download { pinned, events, .. }) = self.downloads.pop_front() else { return Ok(()) };
        events.iter().try_for_each(|event| event.wait())?;
        if !client.has_declined {
            let answer = client.ask(&ToProgram::Store { share: client.share, offset: pinned.offset })?;
            client.has_declined = !matches!(answer, ToWorker::Copied);
        }
        self.idle_for_downloads.push(pinned);
        Ok(())
    }

    fn last_events(&self, slots: &[usize]) -> Vec<EventRef<'_>> {
        slots.iter().filter_map(|&slot| Some(self.slots[slot].last_event.as_ref()?.handle())).collect()
    }

    /// Makes this the last event of the slots, and one of the tile's.
    fn note(&mut self, slots: &[usize], event: cl::Event) -> Event {
        let event = Arc::new(event);
        slots.iter().for_each(|&slot| self.slots[slot].last_event = Some(event.clone()));
        self.events.push(event.clone());
        event
    }
}
