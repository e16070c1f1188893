//! One device's way through its tiles.
//!
//! A block goes from the program's memory to a pinned buffer, and from there to a slot on the device, where it
//! stays until the call ends or the slot is needed. Uploads, arithmetic and downloads have a queue each, so they
//! overlap one another and the host's copying. Each slot's last event keeps them in order.

use std::collections::VecDeque;
use std::sync::Arc;

use super::copy::Copier;
use super::launch::{device_ld, launch};
use super::opencl::{Api, Buffer, Context, Description, Event, Pinned, Queue, Result};
use crate::call::{Block, Call, Shape};
use crate::tiles::{Tile, Tiling};

const DEFAULT_MEMORY_BYTES: usize = 4 << 30;
const LARGEST_BLOCK_BYTES: usize = 32 << 20;
/// Blocks shrink until the memory holds this many.
const LEAST_SLOTS: usize = 128;
const UPLOADS_IN_FLIGHT: usize = 3;
const DOWNLOADS_IN_FLIGHT: usize = 2;

struct Slot {
    buffer: Buffer,
    holds: Option<Block>,
    last_event: Option<Event>,
    /// By the pipeline's clock.
    last_use: u64,
}

/// A tile on its way back.
struct Download {
    last_step: Call,
    pinned: Pinned,
    /// All that was started for it. Drivers need not pass a failure on to what follows.
    events: Vec<Event>,
}

pub struct Pipeline {
    pub block_bytes: usize,
    most_slots: usize,
    // The queues are dropped first, which ends the work in flight.
    arithmetic_queue: Arc<Queue>,
    upload_queue: Arc<Queue>,
    download_queue: Arc<Queue>,
    uploads: VecDeque<(Pinned, Event)>,
    downloads: VecDeque<Download>,
    idle_for_downloads: Vec<Pinned>,
    slots: Vec<Slot>,
    /// Those of the tile in hand.
    events: Vec<Event>,
    clock: u64,
    copier: Copier,
    context: Context,
}

impl Pipeline {
    pub fn new(
        api: &'static Api,
        device: &Description,
        memory_bytes: Option<usize>,
        copier: Copier,
    ) -> Result<Self> {
        let default = DEFAULT_MEMORY_BYTES.min(device.memory_bytes / 4);
        let memory_bytes = memory_bytes.unwrap_or(default).min(device.memory_bytes).max(1 << 20);
        let block_bytes = (memory_bytes / LEAST_SLOTS).min(LARGEST_BLOCK_BYTES);
        let context = Context::new(api, device)?;
        Ok(Self {
            block_bytes,
            most_slots: memory_bytes / block_bytes,
            arithmetic_queue: context.queue()?,
            upload_queue: context.queue()?,
            download_queue: context.queue()?,
            uploads: VecDeque::new(),
            downloads: VecDeque::new(),
            idle_for_downloads: Vec::new(),
            slots: Vec::new(),
            events: Vec::new(),
            clock: 0,
            copier,
            context,
        })
    }

    /// `finished` counts the tiles that have reached the program's memory. After an error, drop the pipeline.
    pub fn work(&mut self, tiling: &Tiling, tiles: &[Tile], finished: &mut usize) -> Result<()> {
        self.slots.iter_mut().for_each(|slot| slot.holds = None);
        for tile in tiles {
            let steps = tiling.steps(tile);
            let mut output = 0;
            for step in &steps {
                output = self.start(step, finished)?;
            }
            if self.downloads.len() == DOWNLOADS_IN_FLIGHT {
                self.finish_oldest(finished)?;
            }
            self.download(output, &steps[steps.len() - 1])?;
        }
        while !self.downloads.is_empty() {
            self.finish_oldest(finished)?;
        }
        Ok(())
    }

    /// Returns the slot of the output.
    fn start(&mut self, step: &Call, finished: &mut usize) -> Result<usize> {
        let c = self.slot_for(&step.c, step.reads_output(), finished)?;
        let a = self.slot_for(&step.a.stored, true, finished)?;
        let b = step.b.map_or(Ok(a), |b| self.slot_for(&b.stored, true, finished))?;
        let after: Vec<_> =
            [a, b, c].iter().filter_map(|&slot| self.slots[slot].last_event.clone()).collect();
        let event =
            launch(&self.arithmetic_queue, step, [a, b, c].map(|slot| &self.slots[slot].buffer), &after)?;
        self.note(&[a, b, c], &event);
        Ok(c)
    }

    fn slot_for(&mut self, block: &Block, is_read: bool, finished: &mut usize) -> Result<usize> {
        let known = self.slots.iter().position(|slot| slot.holds.as_ref() == Some(block));
        let index = known.map_or_else(|| self.vacant_slot(), Ok)?;
        self.clock += 1;
        (self.slots[index].holds, self.slots[index].last_use) = (Some(*block), self.clock);
        if known.is_none() && is_read {
            // A solve reads its own results.
            while self.downloads.iter().any(|download| download.last_step.c == *block) {
                self.finish_oldest(finished)?;
            }
            self.upload(block, index)?;
        }
        Ok(index)
    }

    /// An empty one, or else a new one, or else the one that has gone unused the longest.
    fn vacant_slot(&mut self) -> Result<usize> {
        if self.slots.len() < self.most_slots && self.slots.iter().all(|slot| slot.holds.is_some()) {
            let buffer = self.context.buffer(self.block_bytes)?;
            self.slots.push(Slot { buffer, holds: None, last_event: None, last_use: 0 });
        }
        let age = |&index: &usize| self.slots[index].holds.map(|_| self.slots[index].last_use);
        Ok((0..self.slots.len()).min_by_key(age).unwrap_or(0))
    }

    fn upload(&mut self, block: &Block, index: usize) -> Result<()> {
        let is_full = self.uploads.len() == UPLOADS_IN_FLIGHT;
        let pinned = match if is_full { self.uploads.pop_front() } else { None } {
            Some((pinned, event)) => self.context.wait_for(&event).map(|()| pinned)?,
            None => self.context.pinned(&self.upload_queue, self.block_bytes)?,
        };
        // SAFETY: the block is the program's, it fits, and the device is done with the pinned buffer.
        unsafe { self.copier.copy(*block, staged(block, &pinned), Shape::Full) };
        let slot = &self.slots[index];
        let event = pinned.upload(&slot.buffer, staged_bytes(block), slot.last_event.as_slice())?;
        self.note(&[index], &event);
        self.uploads.push_back((pinned, event));
        Ok(())
    }

    fn download(&mut self, index: usize, last_step: &Call) -> Result<()> {
        let idle = self.idle_for_downloads.pop();
        let pinned = idle.map_or_else(|| self.context.pinned(&self.download_queue, self.block_bytes), Ok)?;
        let slot = &self.slots[index];
        let event = pinned.download(&slot.buffer, staged_bytes(&last_step.c), slot.last_event.as_slice())?;
        self.note(&[index], &event);
        let events = std::mem::take(&mut self.events);
        self.downloads.push_back(Download { last_step: *last_step, pinned, events });
        Ok(())
    }

    fn finish_oldest(&mut self, finished: &mut usize) -> Result<()> {
        let Some(Download { last_step, pinned, events }) = self.downloads.front() else { return Ok(()) };
        events.iter().try_for_each(|event| self.context.wait_for(event))?;
        let tile = &last_step.c;
        // SAFETY: these elements are the call's output, and the device is done with the pinned buffer.
        unsafe { self.copier.copy(staged(tile, pinned), *tile, last_step.output_shape()) };
        *finished += 1;
        self.idle_for_downloads.extend(self.downloads.pop_front().map(|download| download.pinned));
        Ok(())
    }

    fn note(&mut self, slots: &[usize], event: &Event) {
        slots.iter().for_each(|&slot| self.slots[slot].last_event = Some(event.clone()));
        self.events.push(event.clone());
    }
}

fn staged(block: &Block, pinned: &Pinned) -> Block {
    Block { address: pinned.address, ld: device_ld(block), ..*block }
}

fn staged_bytes(block: &Block) -> usize {
    device_ld(block) * block.columns * block.element_bytes
}
