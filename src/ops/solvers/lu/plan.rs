//! Which kernel takes a panel.

use super::shared::Shared;
use super::steps::{self, Offers};
use super::{PANEL, STEP, SWAP_ROWS, panel};
use crate::error::Result;
use crate::model::Stack;
use crate::ops::solvers::build;
use crate::ops::solvers::meetings::Board;
use crate::ops::solvers::workspace::{Claim, Lent, Needs};
use crate::ops::stacks;
use crate::runtime::{Call, Compiled};

/// Matrices of up to so many rows do better to share groups than to be shared by them.
const LOW: usize = 48;

/// All that a factorisation writes, apart from the matrices.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub pivots: Stack<'a>,
    pub info: Stack<'a>,
}

/// The working memory that a call has asked for.
pub struct Plan {
    board: Option<Claim<1>>,
    offers: Option<Claim<2>>,
}

impl Plan {
    /// It builds the kernels too.
    pub fn new(call: &Call, a: Stack, needs: &mut Needs) -> Result<Self> {
        let (rows, lowest) = (a.rows(), (a.rows() + 1).saturating_sub(a.columns()).max(1));
        let may_share = rows > LOW && Shared::is_short_enough(call, a);
        let [first, last] =
            [rows, lowest].map(|height| may_share.then(|| Shared::for_height(call, height)).flatten());
        let widest = match first {
            Some(shared) => shared.width(),
            None => panel::widest(call, call.program(&PANEL)?, rows),
        };
        if a.columns() > widest {
            build(call, &[&SWAP_ROWS])?;
            stacks::prepare_to_solve(call, a.with_rows(0..widest.clamp(1, rows)))?;
        }
        let takes_steps = widest < panel::NARROWEST.min(a.columns());
        if takes_steps {
            steps::admit(call, call.program(&STEP)?, rows)?;
        }
        Ok(Self {
            board: last.map(|_| needs.add([Shared::board(call, rows)])),
            // Steps also take over if the driver refuses a shared panel.
            offers: (takes_steps || first.is_some()).then(|| needs.add(Offers::parts(call, rows))),
        })
    }

    pub fn panels<'a>(&self, lent: Lent<'a>, records: Records<'a>) -> Panels<'a> {
        Panels {
            records,
            board: self.board.map(|claim| Board::new(lent.get(claim)[0])),
            offers: self.offers.map(|claim| lent.get(claim)).map(|[rows, places]| Offers { rows, places }),
        }
    }
}

pub struct Panels<'a> {
    pub records: Records<'a>,
    board: Option<Board<'a>>,
    offers: Option<Offers<'a>>,
}

enum Method<'p, 'a, 'c> {
    Shared(Shared, &'p Board<'a>),
    OneGroup(&'c Compiled),
    Steps(Offers<'a>),
}

impl<'a> Panels<'a> {
    pub fn are_shared(&self) -> bool {
        self.board.is_some()
    }

    /// The most columns in a panel of this height, where it would have so many.
    pub fn widest(&self, call: &Call, rows: usize, columns: usize) -> Result<usize> {
        Ok(match self.method(call, rows, columns)? {
            Method::Shared(shared, _) => shared.width(),
            Method::OneGroup(program) => panel::at_least_one_column(panel::widest(call, program, rows))?,
            Method::Steps(offers) => offers.width(),
        })
    }

    /// `a` starts at row `origin` of the caller's matrices.
    pub fn factor(&self, call: &mut Call, a: Stack, origin: usize) -> Result<()> {
        match self.method(call, a.rows(), a.columns())? {
            Method::Shared(shared, board) => shared.factor(call, a, origin, self.records, board),
            Method::OneGroup(program) => panel::factor(call, program, a, origin, self.records),
            Method::Steps(offers) => steps::factor(call, a, origin, self.records, offers),
        }
    }

    fn method<'c>(&self, call: &Call<'c>, rows: usize, columns: usize) -> Result<Method<'_, 'a, 'c>> {
        if let Some(board) = &self.board
            && let Some(shared) = Shared::for_height(call, rows)
        {
            return Ok(Method::Shared(shared, board));
        }
        let program = call.program(&PANEL)?;
        let is_too_tall = panel::widest(call, program, rows) < panel::NARROWEST.min(columns);
        Ok(self.offers.filter(|_| is_too_tall).map_or(Method::OneGroup(program), Method::Steps))
    }
}
