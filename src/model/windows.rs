//! Views for convolutions. `kernels/convolution/windows.cl` is the other side.

use std::ops::Range;

use super::Matrix;
use crate::cl::Mem;

/// Where windows lie along one axis of an image: tap `t` of window `w` is at `origin + w * stride + t * step`.
/// What is outside `0..size` counts as zero.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub size: usize,
    pub taps: usize,
    pub windows: usize,
    pub origin: i64,
    pub stride: i64,
    pub step: i64,
}

impl Axis {
    /// Each pixel is a window.
    fn of_pixels(size: usize) -> Self {
        Self { size, taps: 1, windows: size, origin: 0, stride: 1, step: 1 }
    }

    fn is_of_pixels(self) -> bool {
        (self.taps, self.windows, self.origin, self.stride) == (1, self.size, 0, 1)
    }

    /// With the taps from last to first.
    pub fn reversed(self) -> Self {
        Self { origin: self.origin + (self.taps as i64 - 1) * self.step, step: -self.step, ..self }
    }

    pub fn slice(self, windows: Range<usize>) -> Self {
        Self { origin: self.origin + windows.start as i64 * self.stride, windows: windows.len(), ..self }
    }
}

/// All windows of a batch of images.
#[derive(Clone, Copy, Debug)]
pub struct Windows {
    pub images: usize,
    pub channels: usize,
    pub down: Axis,
    pub across: Axis,
}

impl Windows {
    /// Each of a plane's `area` pixels is a window.
    pub fn of_pixels(images: usize, channels: usize, area: usize) -> Self {
        Self { images, channels, down: Axis::of_pixels(1), across: Axis::of_pixels(area) }
    }

    /// Whether unfolding would only copy the images.
    pub fn are_pixels(self) -> bool {
        self.down.is_of_pixels() && self.across.is_of_pixels()
    }

    /// Of one plane of an image. These three saturate, and then fit no buffer.
    pub fn pixels(self) -> usize {
        self.down.size.saturating_mul(self.across.size)
    }

    /// The windows of one image.
    pub fn area(self) -> usize {
        self.down.windows.saturating_mul(self.across.windows)
    }

    /// The taps of a window, through all channels.
    pub fn depth(self) -> usize {
        self.channels.saturating_mul(self.down.taps).saturating_mul(self.across.taps)
    }
}

/// A stack of planes for each image of a batch. A plane lies in one piece, row after row.
#[derive(Clone, Copy, Debug)]
pub struct Planes<'a> {
    pub buffer: Mem<'a>,
    pub offset: usize,
    pub image_stride: usize,
    pub plane_stride: usize,
}

impl<'a> Planes<'a> {
    /// `count` planes for each image, all `plane_stride` apart.
    pub fn stacked(buffer: Mem<'a>, offset: usize, count: usize, plane_stride: usize) -> Self {
        Self { buffer, offset, image_stride: count * plane_stride, plane_stride }
    }

    /// Starts at this element of each plane of this image.
    pub fn starting_at(self, image: usize, element: usize) -> Self {
        Self { offset: self.offset + image * self.image_stride + element, ..self }
    }

    /// The first image, with a plane in each column.
    pub fn matrix(self, rows: usize, planes: usize) -> Matrix<'a> {
        Matrix::dense(self.buffer, self.offset, rows, planes, self.plane_stride)
    }
}
