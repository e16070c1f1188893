//! Factors a panel in one launch, by groups that wait for each other.
//!
//! Householder's method needs nothing of a panel's lower rows but inner products of columns. So one *pass* over the rows
//! sums the Gram matrix, and one group then finds many reflectors from that and the top square. It accepts them only
//! while little has cancelled, which keeps them as accurate as if each had been summed by itself. The next pass applies
//! them, and sums the Gram matrix of what remains. Most panels take two passes, and the hardest one for each column.

use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Scalar, Stack, Style};
use crate::ops::solvers::NUMBERS;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{ELEMENTS, STACK, fill};
use crate::runtime::{Bind, Binder, Call, Compiled, Grid};

pub static GRAM: Kernel = Kernel::new("qr_gram", |on| {
    let side = on.by_size([32, 32, 16]);
    let sources = [
        STACK,
        NUMBERS,
        files!("solvers/reflector", "common/phase", "common/arrival"),
        files!("solvers/qr/gram/strip", "solvers/qr/gram/pass", "solvers/qr/gram/root"),
        files!("solvers/qr/gram/panel", "solvers/qr/gram/update"),
    ];
    Description {
        style: Style::Gpu,
        is_used: on.is_gpu_style() && on.device.groups_can_cooperate,
        options: vec![("NVIDIA_ATOMICS", on.device.ptx_level.is_some().into())],
        shape: [8, 16, side / 8, side / 16, side, on.precision.parts()],
        memory: |shape, parts| shape.depth * (shape.group_size() + shape.depth + 8) * parts,
        shrunk: |_| None,
        ..Description::new(on, c"factor", &sources)
    }
    .without_half(on)
    .with_entries(&[c"project", c"subtract"])
});

/// The most columns, with its own, that a panel updates without gemm.
pub const WIDEST_UPDATE: usize = 2048;
/// As in `kernels/solvers/qr/gram/strip.cl`.
const FIRST_PARTIAL: usize = 2;

#[derive(Clone, Copy)]
pub struct Passes<'a> {
    program: &'a Compiled,
    /// The most columns of a panel.
    pub side: usize,
    /// For each matrix.
    most_groups: usize,
}

impl<'a> Passes<'a> {
    /// If the device can take panels of matrices like `a` in this way.
    pub fn new(call: &Call<'a>, a: Stack) -> Result<Option<Self>> {
        let (form, units) = (call.form(&GRAM), call.device().compute_units);
        let (side, on) = (form.shape.depth, call.target());
        // The launch cannot be cut, because the groups of its first part would do all the work.
        let hardest = Grid::multiplying(1, a.rows() as f64 * a.count as f64 * side.pow(3) as f64);
        let is_fit = form.description.is_used && form.description.check(form.shape, on).is_ok();
        let Some(program) = (is_fit && hardest.length(on) <= 1.0).then(|| call.program(&GRAM).ok()).flatten()
        else {
            return Ok(None);
        };
        call.program(&ELEMENTS)?;
        let most_groups = (2 * units).div_ceil(a.count);
        Ok(Some(Self { program, side, most_groups }))
    }

    /// A column for the counters, one for the orders, and one for each group's partial sums.
    pub fn part(&self, a: Stack) -> Part {
        let tiles = 1 + (a.columns().min(WIDEST_UPDATE) - 1).div_ceil(self.side);
        let groups = (tiles * a.rows().div_ceil(self.program.group_size)).min(self.most_groups.max(tiles));
        Part::values(self.side * (self.side + 3), FIRST_PARTIAL + groups)
    }

    /// Comes before the first panel. Each launch leaves the counters as it found them.
    pub fn clear(&self, call: &mut Call, board: Stack) -> Result<()> {
        fill(call, Scalar::ZERO, Scalar::ZERO, board.with_columns(0..1))
    }

    /// `a` is not wide.
    pub fn factor(&self, call: &mut Call, a: Stack, tau: Stack, board: Stack) -> Result<()> {
        let [chunks, chunk_rows] = self.chunks(a, self.most_to_add(a, 1));
        let board = board.with_columns(0..FIRST_PARTIAL + chunks);
        call.with_entry(&GRAM, c"factor", |call, program| {
            call.launch(program, Grid::in_one_piece(chunks * a.count), &[&a, &tau, &board, &chunk_rows])
        })
    }

    /// Multiplies by its Q^H the columns of `a` that follow a factored panel.
    pub fn reflect_rest(&self, call: &mut Call, a: Stack, tau: Stack, board: Stack) -> Result<()> {
        let (reflectors, later_tiles) = (tau.rows(), (a.columns() - tau.rows()).div_ceil(self.side));
        if later_tiles == 0 {
            return Ok(());
        }
        let grid = |groups| Grid::multiplying(groups * a.count, a.elements() as f64 * reflectors as f64);
        let tiles = 1 + later_tiles;
        let [chunks, chunk_rows] = self.chunks(a, self.most_to_add(a, tiles));
        let update = Update { reflectors, tiles, partials: chunks, chunks, chunk_rows };
        call.with_entry(&GRAM, c"project", |call, program| {
            call.launch(program, grid(tiles * chunks), &[&a, &board, &update])
        })?;
        let [chunks, chunk_rows] = self.chunks(a, self.most_groups / later_tiles);
        call.with_entry(&GRAM, c"subtract", |call, program| {
            call.launch(
                program,
                grid(later_tiles * chunks),
                &[&a, &tau, &board, &Update { chunks, chunk_rows, ..update }],
            )
        })
    }

    /// Launches the kernel on nothing.
    pub fn rehearse(&self, call: &mut Call, nothing: Stack) -> Result<()> {
        call.launch_before_more(self.program, Grid::in_one_piece(1), &[&nothing, &nothing, &nothing, &0usize])
    }

    /// More chunks take the rows sooner, and leave one group more partial sums to add.
    fn most_to_add(&self, a: Stack, tiles: usize) -> usize {
        let balanced = (64 * a.rows().div_ceil(self.program.group_size)).isqrt();
        balanced.min(self.most_groups / tiles)
    }

    /// The chunks of whole strips into which the rows are cut, and the rows of each.
    fn chunks(&self, a: Stack, most: usize) -> [usize; 2] {
        let rows = a.rows().div_ceil(most.max(1)).next_multiple_of(self.program.group_size);
        [a.rows().div_ceil(rows), rows]
    }
}

/// As in `kernels/solvers/qr/gram/update.cl`.
#[derive(Clone, Copy)]
struct Update {
    reflectors: usize,
    tiles: usize,
    partials: usize,
    chunks: usize,
    chunk_rows: usize,
}

impl Bind for Update {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        const SPARE_FIELD: usize = 0;
        let Self { reflectors, tiles, partials, chunks, chunk_rows } = *self;
        binder.words(&[SPARE_FIELD, reflectors, tiles, partials, chunks, chunk_rows].map(|size| size as i64))
    }
}
