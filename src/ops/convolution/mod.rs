//! A convolution is a product: the images' columns, with a row for each window, times the filters.

pub mod columns;

use self::columns::{describe, strips_and_groups, unfold};
use super::{Product, gemm, gemm_strided};
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Matrix, Planes, Scalar, Style, Windows};
use crate::runtime::{Call, Grid, Workspace};

pub static CONVOLVE: Kernel = Kernel::new("convolve", |on| Description {
    is_used: !on.precision.is_complex(),
    ..describe(on, c"convolve", [files!("convolution/convolve"); 2])
});

/// In elements. It gives the columns of a matrix in the workspace the alignment that wide loads need.
const ALIGNMENT: usize = 8;
/// A CPU gains nothing from more columns at a time, and has to be given each page of them.
const MOST_CPU_BYTES: usize = 16 << 20;

/// Each plane of `result` is an image under one column of `filters`.
pub fn convolve(
    call: &mut Call,
    windows: Windows,
    images: Planes,
    filters: Matrix,
    result: Planes,
) -> Result<()> {
    let layer = Layer { filters, joins_images: joining_pays(windows, filters) };
    let is_in_place = windows.are_pixels();
    let unfolds = if is_in_place { layer.joins_images } else { !is_small(call, windows, filters) };
    if unfolds && layer.through_workspace(call, windows, images, result)? {
        return Ok(());
    }
    if is_in_place {
        return layer.multiply_each(call, windows, images, result);
    }
    let program = call.program(&CONVOLVE)?;
    let (strips, groups) = strips_and_groups(program, windows.images * windows.area(), filters.columns());
    let products = (windows.images * windows.area()) as f64 * filters.stored_elements() as f64;
    call.launch(
        program,
        Grid::multiplying(groups, products),
        &[&images, &filters, &result, &windows, &strips],
    )
}

/// Whether a GPU ends it, straight from the images, in the time that a second launch would take.
fn is_small(call: &Call, windows: Windows, filters: Matrix) -> bool {
    let multiply_adds = (windows.images * windows.area()).saturating_mul(filters.rows() * filters.columns());
    call.style() == Style::Gpu
        && call.settings().engine.is_none()
        && filters.rows() <= 64
        && multiply_adds <= 1 << 23
}

/// Whether one product for all images is worth the copy that sorts its result. A product for each image
/// wastes what its windows leave of their last tile.
fn joining_pays(windows: Windows, filters: Matrix) -> bool {
    const TILE_ROWS: usize = 128;
    /// Multiply-adds in the time that an element is read and written.
    const COPY_COST: f64 = 160.0;
    let [depth, count] = [filters.rows(), filters.columns()].map(|size| size as f64);
    let waste = windows.area().next_multiple_of(TILE_ROWS) as f64 / windows.area() as f64 - 1.0;
    let copied = if windows.are_pixels() { count + depth } else { count };
    windows.images > 1 && waste * depth * count > COPY_COST * copied
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    filters: Matrix<'a>,
    joins_images: bool,
}

impl Layer<'_> {
    /// Goes in parts as large as the workspace allows: of whole images, or else of rows of windows.
    /// Returns false, with nothing enqueued, if not even one row fits.
    fn through_workspace(
        self,
        call: &mut Call,
        all: Windows,
        images: Planes,
        result: Planes,
    ) -> Result<bool> {
        let planes = self.filters.rows() + if self.joins_images { self.filters.columns() } else { 0 };
        let window_bytes = planes * call.precision().element_bytes();
        let bytes_for = |windows: usize| windows.next_multiple_of(ALIGNMENT).saturating_mul(window_bytes);
        let pitch = if self.joins_images { all.area() } else { all.area().next_multiple_of(ALIGNMENT) };
        let least = bytes_for(all.across.windows);
        let most_of_use = if call.style() == Style::Cpu { MOST_CPU_BYTES.max(least) } else { usize::MAX };
        // The products need room too.
        let most = bytes_for(all.images * pitch).min(most_of_use).min(call.workspace_room() / 2);

        call.with_workspace(least..=most, |call, workspace| {
            let fitting = workspace.bytes.min(most) / window_bytes / ALIGNMENT * ALIGNMENT;
            let evenly = |count: usize, most: usize| count.div_ceil(count.div_ceil(most.max(1)));
            let images_at_once = evenly(all.images, fitting / pitch);
            let rows_at_once = evenly(all.down.windows, fitting / all.across.windows);
            for image in (0..all.images).step_by(images_at_once) {
                for row in (0..all.down.windows).step_by(rows_at_once) {
                    let down = all.down.slice(row..all.down.windows.min(row + rows_at_once));
                    let part = Windows { images: images_at_once.min(all.images - image), down, ..all };
                    let result = result.starting_at(image, row * all.across.windows);
                    self.run_part(call, part, images.starting_at(image, 0), result, workspace)?;
                }
            }
            Ok(())
        })
    }

    fn run_part(
        self,
        call: &mut Call,
        part: Windows,
        images: Planes,
        result: Planes,
        workspace: Workspace,
    ) -> Result<()> {
        let (depth, count, area) = (self.filters.rows(), self.filters.columns(), part.area());
        if !self.joins_images {
            let columns = Planes::stacked(workspace.buffer, 0, depth, area.next_multiple_of(ALIGNMENT));
            unfold(call, part, images, columns)?;
            return self.multiply_each(call, part, columns, result);
        }
        // Each plane runs through all images.
        let rows = part.images * area;
        let plane_stride = rows.next_multiple_of(ALIGNMENT);
        let columns = Planes { buffer: workspace.buffer, offset: 0, image_stride: area, plane_stride };
        let sums = Planes { offset: depth * plane_stride, ..columns };
        unfold(call, part, images, columns)?;
        gemm(call, self.product(rows, columns, sums))?;
        unfold(call, Windows::of_pixels(part.images, count, area), sums, result)
    }

    fn multiply_each(self, call: &mut Call, windows: Windows, columns: Planes, result: Planes) -> Result<()> {
        let strides = [columns.image_stride, 0, result.image_stride];
        gemm_strided(call, self.product(windows.area(), columns, result), strides, windows.images)
    }

    fn product<'a>(&'a self, rows: usize, columns: Planes<'a>, result: Planes<'a>) -> Product<'a> {
        let (a, c) = (columns.matrix(rows, self.filters.rows()), result.matrix(rows, self.filters.columns()));
        Product { alpha: Scalar::ONE, a, b: self.filters, beta: Scalar::ZERO, c }
    }
}
