//! Products of floats as products of shorter numbers. A program is put together from a split, a tile and a feed, which
//! `kernels/gemm/planes/layout.cl` introduces.

use super::hopper::{AROUND_THE_LOOP, Size};
use super::nvidia::{self, is_hopper};
use super::packing::Layout;
use crate::kernel::{Description, Entry, Target, files};
use crate::model::Precision;

/// Each split has the thirds to fall back on, and blocks of their size.
pub const LAYOUT: Layout = Layout {
    source: files!("gemm/planes/layout", "gemm/split/thirds/parts"),
    real_bytes: 6,
    trailer_bytes: 128,
};

/// How floats are cut into planes, as the files that end each program.
pub struct Split {
    pub pack: &'static str,
    pub multiply: &'static str,
}

pub const THIRDS: Split = Split {
    pack: files!("gemm/split/thirds/traits", "gemm/split/thirds/pack"),
    multiply: files!("gemm/split/thirds/sum", "gemm/split/thirds/split"),
};

/// How planes are multiplied, and how they get there.
struct Tile {
    source: &'static str,
    feed: &'static [&'static str],
    entry: fn(Entry, Size) -> Entry,
}

const PLAIN: Tile =
    Tile { source: files!("gemm/tile/plain"), feed: &[files!("gemm/feed/plain")], entry: |entry, _| entry };

const WGMMA: Tile = Tile {
    source: files!("gemm/tile/wgmma"),
    feed: &[files!(
        "gemm/nvidia/warp",
        "gemm/hopper/ring",
        "gemm/hopper/wgmma",
        "gemm/nvidia/shelf",
        "gemm/feed/ring",
        "gemm/nvidia/finish"
    )],
    entry: |entry, size| match (nvidia::with_wgmma(entry), size) {
        // A whole warpgroup feeds the other two, because only such can hand its registers over.
        (entry, Size::Large) => {
            Entry { group_size: |shape| shape.group_size() + 128, register_limit: Some(168), ..entry }
        }
        (entry, _) => entry,
    },
};

pub fn has_tile(on: Target) -> bool {
    matches!(on.precision, Precision::Single | Precision::ComplexSingle)
        && (is_hopper(on) || on.device.emulates_tensor_cores)
}

pub fn describe(on: Target, size: Size, split: Split) -> Description {
    let tile = if on.device.emulates_tensor_cores { PLAIN } else { WGMMA };
    let parts = [
        &[LAYOUT.source, AROUND_THE_LOOP],
        tile.feed,
        &[tile.source, split.multiply, files!("gemm/planes/multiply")],
    ];
    let shape = [4, if size == Size::Large { 64 } else { 32 }, 16, 2, 32, 2];
    let usual = nvidia::describe(on, is_hopper(on) && has_tile(on), shape, &parts.concat());
    Description {
        main: (tile.entry)(usual.main, size),
        preparations: vec![Entry { group_size: |_| 256, ..LAYOUT.pack_entry(split.pack) }],
        options: [
            &LAYOUT.options(on.precision)[..],
            &[("STAGES", 4), ("FINISHES_ITSELF", (!on.device.emulates_tensor_cores).into())],
        ]
        .concat(),
        ..usual
    }
}
