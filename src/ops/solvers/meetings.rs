//! Launches whose groups wait for each other. `kernels/common/meeting.cl` says why they cannot deadlock.

use std::cell::Cell;

use super::workspace::Part;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Target, files};
use crate::model::Stack;
use crate::runtime::{Bind, Binder, Call, Grid};

/// It follows [`crate::ops::stacks::STACK`].
pub const MEETING: &str = files!("common/meeting");

/// The words before the notices, and the bits that number a meeting.
const ROLL_WORDS: usize = 16;
const NUMBER_BITS: usize = 20;

/// Completes the description of a kernel that holds meetings. Calls may use it only if that says so.
pub fn for_meetings(on: Target, description: Description) -> Description {
    let mut whole = description.with_entries(&[c"clear_board"]);
    whole.options.push(("HAS_PTX", (on.device.ptx_level >= Some((7, 0))).into()));
    Description { is_used: whole.is_used && can_meet(on), ..whole }
}

pub fn can_meet(on: Target) -> bool {
    on.is_gpu_style() && on.device.groups_can_cooperate
}

/// The most groups that are likely to run at the same time, and that a roll call can count.
pub fn most_members(call: &Call) -> usize {
    call.device().compute_units.min(1024)
}

/// Where the groups that work on each matrix of a stack leave their notices. Its meetings must follow one another.
pub struct Board<'a> {
    words: Stack<'a>,
    meetings: Cell<usize>,
}

/// Fills `MEETING` in a kernel's parameters.
pub struct Meeting<'a> {
    words: Stack<'a>,
    number: usize,
    members: usize,
}

impl<'a> Board<'a> {
    /// With room for so many words of notices.
    pub fn part(notices: usize) -> Part {
        Part::words(ROLL_WORDS + notices.next_multiple_of(ROLL_WORDS), 1)
    }

    /// The part may hold anything.
    pub fn new(words: Stack<'a>) -> Self {
        Self { words, meetings: Cell::new(0) }
    }

    /// For one launch of `kernel`, with so many neighbouring groups for each matrix.
    pub fn meeting(&self, call: &mut Call, kernel: &'static Kernel, members: usize) -> Result<Meeting<'a>> {
        let (words, earlier) = (self.words, self.meetings.get() % ((1 << NUMBER_BITS) - 1));
        if earlier == 0 {
            let (program, all) = (call.preparation(kernel, c"clear_board")?, words.elements());
            let grid = Grid::moving(all.div_ceil(program.group_size), all);
            call.launch_before_more(program, grid, &[&words, &all])?;
        }
        self.meetings.set(earlier + 1);
        Ok(Meeting { words, number: earlier + 1, members })
    }
}

impl Meeting<'_> {
    pub fn grid(&self) -> Grid {
        Grid::in_one_piece(self.members * self.words.count)
    }
}

impl Bind for Meeting<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let Self { words, number, members } = *self;
        words.first.buffer.bind(binder)?;
        binder.words(&[words.first.offset, words.stride as i64, number as i64, members as i64])
    }
}
