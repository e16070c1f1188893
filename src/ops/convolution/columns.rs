//! Images to columns and back. The columns have a plane for each tap of each channel, and in it an
//! element for each window.

use std::ffi::CStr;

use crate::error::Result;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Axis, Planes, Style, Windows};
use crate::runtime::{Bind, Binder, Call, Compiled, Grid};

pub static UNFOLD: Kernel = Kernel::new("im2col", |on| {
    describe(on, c"unfold", [files!("convolution/unfold_cpu"), files!("convolution/unfold_gpu")])
});
pub static FOLD: Kernel = Kernel::new("col2im", |on| {
    describe(on, c"fold", [files!("convolution/fold_cpu"), files!("convolution/fold_gpu")])
});

/// `item_columns` are the planes that a work-item takes.
pub(super) fn describe(on: Target, name: &'static CStr, [cpu, gpu]: [&'static str; 2]) -> Description {
    let (source, shape) = match on.style {
        Style::Cpu => (cpu, [1, 1, 1, 8, 1, on.width()]),
        Style::Gpu => (gpu, [128, 1, 1, on.by_size([4, 4, 2]), 1, on.precision.parts()]),
    };
    Description { shape, ..Description::new(on, name, &[WIDE, files!("convolution/windows"), source]) }
}

impl Bind for Planes<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        self.buffer.bind(binder)?;
        binder.words(&[self.offset, self.image_stride, self.plane_stride].map(|word| word as i64))
    }
}

impl Bind for Axis {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let Self { size, taps, windows, origin, stride, step } = *self;
        let [size, taps, windows] = [size, taps, windows].map(|count| count as i64);
        binder.words(&[
            size,
            taps,
            windows,
            origin,
            stride,
            step,
            step.div_euclid(stride),
            step.rem_euclid(stride),
        ])
    }
}

/// Fills the four `WINDOWS_PARAMETERS`.
impl Bind for Windows {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let parts: [&dyn Bind; 4] = [&self.images, &self.channels, &self.down, &self.across];
        parts.iter().try_for_each(|part| part.bind(binder))
    }
}

/// The strips that give each of `items` a work-item, and the groups that take those through `planes`.
pub(super) fn strips_and_groups(program: &Compiled, items: usize, planes: usize) -> (usize, usize) {
    let strips = items.div_ceil(program.group_size);
    (strips, strips * planes.div_ceil(program.shape.item_columns))
}

fn grid(groups: usize, windows: Windows) -> Grid {
    let taps = windows.channels * windows.down.taps * windows.across.taps;
    Grid::moving(groups, 2 * windows.images * windows.area() * taps)
}

pub fn unfold(call: &mut Call, windows: Windows, images: Planes, columns: Planes) -> Result<()> {
    let program = call.program(&UNFOLD)?;
    let (strips, groups) = match call.style() {
        Style::Cpu => (1, windows.images * windows.channels * windows.down.taps),
        Style::Gpu => strips_and_groups(program, windows.images * windows.area(), windows.channels),
    };
    call.launch(program, grid(groups, windows), &[&images, &columns, &windows, &strips])
}

/// Adds each element of `columns` to the pixel of the one `image` that [`unfold`] would take it from.
pub fn fold(call: &mut Call, windows: Windows, columns: Planes, image: Planes) -> Result<()> {
    let program = call.program(&FOLD)?;
    let (strips, groups) = match call.style() {
        Style::Cpu => (1, windows.channels * windows.down.size),
        Style::Gpu => strips_and_groups(program, windows.pixels(), windows.channels),
    };
    call.launch(program, grid(groups, windows), &[&columns, &image, &windows, &strips])
}
