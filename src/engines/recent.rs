//! A thread's latest choices. Weighing the kernels takes a third as long as a small call does, and most programs
//! repeat their shapes. A choice follows from its question alone, so remembering it changes no result.

use std::cell::RefCell;

use super::engine::Choice;
use super::task::Task;
use crate::model::{MatrixLayout, Precision, Scalar};
use crate::runtime::{Call, Staples};

/// Enough for the levels of a triangular solve.
const REMEMBERED: usize = 16;
/// Elements in the widest alignment that an engine asks for.
const ALIGNMENT: i64 = 8;

/// All that a plan or its cost may depend on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    views: [(i64, MatrixLayout); 3],
    count: usize,
    strides: [usize; 3],
    has_entries: bool,
    has_alpha: bool,
    in_place: bool,
    continues: bool,
    has_one_operand: bool,
    staples: Option<Staples>,
    precision: Precision,
    workspace_room: usize,
    serial: u64,
}

impl Question {
    fn new(call: &Call, task: &Task) -> Self {
        let Task {
            scalars: [alpha, _],
            a_lines,
            b_lines,
            c,
            count,
            strides,
            entries,
            in_place,
            continues,
            corner: _,
        } = *task;
        let views = [c, a_lines, b_lines].map(|view| (view.offset % ALIGNMENT, view.layout()));
        let (precision, workspace_room, serial) = (call.precision(), call.workspace_room(), call.serial());
        Self {
            views,
            count,
            strides,
            has_alpha: alpha != Scalar::ZERO,
            has_entries: !entries.is_null(),
            in_place,
            continues,
            has_one_operand: task.has_one_operand(),
            staples: call.staples(),
            precision,
            workspace_room,
            serial,
        }
    }
}

struct Recent {
    answers: [Option<(Question, Choice)>; REMEMBERED],
    oldest: usize,
}

thread_local! {
    // It has no destructor, which could outlive the library.
    static RECENT: RefCell<Recent> = const { RefCell::new(Recent { answers: [None; REMEMBERED], oldest: 0 }) };
}

pub fn recall_or(call: &Call, task: &Task, choose: impl FnOnce() -> Option<Choice>) -> Option<Choice> {
    let question = Question::new(call, task);
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, choice)) = recent.answers.iter().flatten().find(|(asked, _)| *asked == question) {
            return Some(*choice);
        }
        let choice = choose()?;
        recent.answers[recent.oldest] = Some((question, choice));
        recent.oldest = (recent.oldest + 1) % REMEMBERED;
        Some(choice)
    })
}
