//! Double precision, from packed panels.

use crate::engines::shared::hopper::{AROUND_THE_LOOP, RING, Size};
use crate::engines::shared::nvidia::{self, is_hopper};
use crate::engines::shared::packing::{Layout, PACK_RUNS};
use crate::kernel::{Description, Entry, Target, files};

pub const LAYOUT: Layout =
    Layout { source: files!("gemm/hopper/double_layout"), real_bytes: 8, trailer_bytes: 0 };

pub fn describe(on: Target, size: Size) -> Description {
    let (shape, register_limit) = match size {
        Size::Large => ([8, 32, 4, 4, 16, 4], None),
        _ => ([16, 16, 2, 4, 16, 4], Some(128)),
    };
    let sources = [LAYOUT.source, AROUND_THE_LOOP, RING, files!("gemm/hopper/double")];
    let usual = nvidia::describe(on, is_hopper(on), shape, &sources);
    Description {
        main: Entry { register_limit, ..usual.main },
        preparations: vec![Entry { group_size: |_| 256, ..LAYOUT.pack_entry(PACK_RUNS) }],
        options: LAYOUT.options(on.precision).into(),
        ..usual
    }
}
