//! Cuts a call into tiles of its output, and the work on a tile into steps, each a BLAS call on square blocks.
//!
//! A tile reaches the program's memory whole or not at all. So wherever a device stops, the host BLAS can go
//! on, by the same steps.

use std::ops::Range;

use crate::call::{Call, Factor, Scalar};
use crate::routine::{Family, Routine};

/// A step has a fixed cost, so smaller tiles lose more than they gain in overlap.
const LARGEST_EDGE: usize = 2048;
const EDGE_MULTIPLE: usize = 16;

/// Some rows, or some columns.
type Span = Range<usize>;

#[derive(Clone)]
pub struct Tile {
    rows: Span,
    columns: Span,
}

pub struct Tiling {
    call: Call,
    edge: usize,
}

impl Tiling {
    /// No block will need more than `block_bytes`.
    pub fn new(call: &Call, block_bytes: usize) -> Self {
        let fitting = (block_bytes / call.c.element_bytes).isqrt() / EDGE_MULTIPLE * EDGE_MULTIPLE;
        let longest = call.sizes().into_iter().fold(1, usize::max);
        // Equal parts leave no sliver at the end.
        let parts = longest.div_ceil(fitting.min(LARGEST_EDGE));
        Self { call: *call, edge: longest.div_ceil(parts).next_multiple_of(EDGE_MULTIPLE) }
    }

    fn cut(&self, length: usize) -> impl DoubleEndedIterator<Item = Span> + Clone + use<> {
        let edge = self.edge;
        (0..length).step_by(edge).map(move |start| start..length.min(start + edge))
    }

    /// Deals the tiles out by their places alone, so that bits repeat. Each share must be worked in order, and
    /// needs nothing of another.
    pub fn shares(&self, count: usize) -> Vec<Vec<Tile>> {
        let call = &self.call;
        let mut shares = vec![Vec::new(); count];
        if call.routine.family.is_in_place() {
            // A solve needs the new values of the tiles that it depends on, and a product the old ones.
            let mut along: Vec<_> = self.cut(call.depth()).collect();
            if self.depends_on_earlier() != (call.routine.family == Family::Trsm) {
                along.reverse();
            }
            let strips = self.cut(if call.on_right { call.c.rows } else { call.c.columns });
            for own in along {
                for (index, strip) in strips.clone().enumerate() {
                    let (rows, columns) =
                        if call.on_right { (strip, own.clone()) } else { (own.clone(), strip) };
                    shares[index % count].push(Tile { rows, columns });
                }
            }
        } else {
            let tiles = self.cut(call.c.columns).flat_map(|columns| {
                self.cut(call.c.rows).map(move |rows| Tile { rows, columns: columns.clone() })
            });
            let is_output = |tile: &Tile| {
                call.output_shape().rows_of(tile.columns.start, call.c.rows).contains(&tile.rows.start)
            };
            for (index, tile) in tiles.filter(is_output).enumerate() {
                shares[index % count].push(tile);
            }
        }
        shares
    }

    /// Whether a line of trmm's or trsm's result involves the lines before it, and not those after.
    fn depends_on_earlier(&self) -> bool {
        self.call.lower ^ self.call.a.is_transposed() ^ self.call.on_right
    }

    /// The step that completes the tile. Its output's shape is the tile's.
    pub fn last_step(&self, tile: &Tile) -> Call {
        let steps = self.steps(tile);
        steps[steps.len() - 1]
    }

    /// At least one, and all with the tile as their output.
    pub fn steps(&self, tile: &Tile) -> Vec<Call> {
        let whole = &self.call;
        let family = whole.routine.family;
        let mut steps = match family {
            Family::Gemm => self.gemm_steps(tile),
            Family::Symm | Family::Hemm => self.symmetric_steps(tile),
            Family::Trmm | Family::Trsm => self.triangular_steps(tile),
            Family::Syrk | Family::Herk | Family::Syr2k | Family::Her2k => self.update_steps(tile),
        };
        // The first step scales what the tile held, and the others add to it.
        match (family, steps[0].routine.family) {
            (Family::Trsm, Family::Trsm) => steps[0].alpha = whole.alpha,
            (Family::Trsm, _) => steps[0].beta = whole.alpha,
            _ => steps[0].beta = whole.beta,
        }
        steps
    }

    fn gemm_steps(&self, tile: &Tile) -> Vec<Call> {
        let (Call { alpha, a, .. }, b) = (self.call, self.second_factor());
        let step =
            |depth| self.product(tile, alpha, a.part(&tile.rows, &depth), b.part(&depth, &tile.columns));
        self.cut(self.call.depth()).map(step).collect()
    }

    fn symmetric_steps(&self, tile: &Tile) -> Vec<Call> {
        let Call { routine, alpha, a, lower, .. } = self.call;
        let part_of_a = |i: &Span, j: &Span| match (i.start > j.start) == lower {
            true => a.part(i, j),
            false => a.part(j, i).mirrored(routine.family.mirror()),
        };
        let step = |depth| match depth == *self.span_in_a(tile) {
            true => self.on_diagonal(tile),
            false => self.off_diagonal(tile, alpha, &depth, part_of_a),
        };
        self.cut(self.call.depth()).map(step).collect()
    }

    fn triangular_steps(&self, tile: &Tile) -> Vec<Call> {
        let (Call { routine, alpha, a, .. }, own) = (self.call, self.span_in_a(tile));
        let is_needed = |depth: &Span| depth != own && (depth.start < own.start) == self.depends_on_earlier();
        let depths = self.cut(self.call.depth()).filter(is_needed);
        let products =
            |alpha| depths.map(move |depth| self.off_diagonal(tile, alpha, &depth, |i, j| a.part(i, j)));
        if routine.family == Family::Trmm {
            [self.on_diagonal(tile)].into_iter().chain(products(alpha)).collect()
        } else {
            products(-Scalar::ONE).chain([Call { alpha: Scalar::ONE, ..self.on_diagonal(tile) }]).collect()
        }
    }

    fn update_steps(&self, tile @ Tile { rows, columns }: &Tile) -> Vec<Call> {
        let Call { routine: Routine { family, .. }, alpha, a, b, .. } = self.call;
        let second_alpha = if family.is_hermitian() { alpha.conj() } else { alpha };
        let steps = |depth: Span| {
            let lines = |factor: Factor| factor.part(rows, &depth);
            let term = |alpha, left, right: Factor| {
                self.product(tile, alpha, lines(left), right.part(columns, &depth).mirrored(family.mirror()))
            };
            match b {
                _ if rows == columns => vec![Call { a: lines(a), b: b.map(lines), ..self.adding_to(tile) }],
                None => vec![term(alpha, a, a)],
                Some(b) => vec![term(alpha, a, b), term(second_alpha, b, a)],
            }
        };
        self.cut(self.call.depth()).flat_map(steps).collect()
    }

    /// In a routine with a side, the lines of A that the tile needs.
    fn span_in_a<'a>(&self, tile: &'a Tile) -> &'a Span {
        if self.call.on_right { &tile.columns } else { &tile.rows }
    }

    /// The routine itself, on the block where those lines meet A's diagonal.
    fn on_diagonal(&self, tile: &Tile) -> Call {
        let (own, b) = (self.span_in_a(tile), self.call.b.map(|b| b.part(&tile.rows, &tile.columns)));
        Call { a: self.call.a.part(own, own), b, ..self.adding_to(tile) }
    }

    /// The product with another block of those lines.
    fn off_diagonal(
        &self,
        tile: &Tile,
        alpha: Scalar,
        depth: &Span,
        a: impl Fn(&Span, &Span) -> Factor,
    ) -> Call {
        let (Tile { rows, columns }, b) = (tile, self.second_factor());
        match self.call.on_right {
            false => self.product(tile, alpha, a(rows, depth), b.part(depth, columns)),
            true => self.product(tile, alpha, b.part(rows, depth), a(depth, columns)),
        }
    }

    fn second_factor(&self) -> Factor {
        self.call.b.unwrap_or(Factor::plain(self.call.c))
    }

    fn product(&self, tile: &Tile, alpha: Scalar, a: Factor, b: Factor) -> Call {
        let routine = Routine { family: Family::Gemm, ..self.call.routine };
        Call { routine, alpha, a, b: Some(b), ..self.adding_to(tile) }
    }

    fn adding_to(&self, tile: &Tile) -> Call {
        Call { c: self.call.c.part(&tile.rows, &tile.columns), beta: Scalar::ONE, ..self.call }
    }
}
