//! im2col, col2im and convgemm. Images report their faults as a matrix A does, columns and kernels as B,
//! and the result as C.

use super::checks::{USUAL, WITHOUT_SETUP};
use super::operand::Role;
use super::status::{clblasInvalidDim, refuse};
use super::{Completion, KernelMode, Request, VectorArgument, batch};
use crate::error::Result;
use crate::model::{Axis, Matrix, Planes, Windows};
use crate::ops;
use crate::runtime::Call;

/// Of a padded image or a dilated kernel, so that no place in either overflows.
const LONGEST: usize = 1 << 60;

const IMAGE: Role = Role::A.lent_to("image", "offImage");
const COLUMNS: Role = Role::B.lent_to("columns", "offColumns");

/// The arguments that all three start with. Each pair is the height's, then the width's.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub mode: KernelMode,
    pub channels: usize,
    pub size: [usize; 2],
    pub kernel: [usize; 2],
    pub pad: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
}

fn at_least_one(name: &str, suffix: &str, value: usize) -> Result<usize> {
    if value == 0 {
        refuse!(clblasInvalidDim, "{name}{suffix} is 0; sizes must be at least 1");
    }
    Ok(value)
}

impl Geometry {
    pub fn new(mode: KernelMode, channels: usize, size: [usize; 2], window: [[usize; 2]; 4]) -> Self {
        let [kernel, pad, stride, dilation] = window;
        Self { mode, channels, size, kernel, pad, stride, dilation }
    }

    fn windows(&self, images: usize) -> Result<Windows> {
        let channels = at_least_one("channels", "", self.channels)?;
        Ok(Windows { images, channels, down: self.axis(0)?, across: self.axis(1)? })
    }

    fn axis(&self, which: usize) -> Result<Axis> {
        let (name, letter, pad) = (["height", "width"][which], ["H", "W"][which], self.pad[which]);
        let size = at_least_one(name, "", self.size[which])?;
        let taps = at_least_one("kernel", letter, self.kernel[which])?;
        let stride = at_least_one("stride", letter, self.stride[which])?;
        let dilation = at_least_one("dilation", letter, self.dilation[which])?;
        let padded = pad.saturating_mul(2).saturating_add(size);
        let reach = (taps - 1).saturating_mul(dilation).saturating_add(1);
        if padded.max(reach) > LONGEST {
            refuse!(clblasInvalidDim, "the {name} of the padded image or of the dilated kernel is over 2^60");
        }
        let windows = padded.saturating_sub(reach) / stride + 1;
        // A step that is never taken may be of any length.
        let [stride, step] = [stride.min(padded), dilation.min(reach)].map(|length| length as i64);
        let axis = Axis { size, taps, windows, origin: -(pad as i64), stride, step };
        Ok(if self.mode == KernelMode::Convolution { axis.reversed() } else { axis })
    }
}

/// Only for a tensor that has passed its checks.
fn planes<'a>(tensor: VectorArgument<'a>, count: usize, area: usize) -> Planes<'a> {
    Planes::stacked(tensor.buffer, tensor.offset, count, area)
}

/// Checks one image and its columns, and has `body` take them in this order.
fn with_columns(
    request: &Request,
    geometry: Geometry,
    [image, columns]: [VectorArgument; 2],
    body: impl Fn(&mut Call, Windows, Planes, Planes) -> Result<()>,
) -> Completion {
    let all = geometry.windows(1)?;
    let lengths = [all.channels.saturating_mul(all.pixels()), all.depth().saturating_mul(all.area())];
    let (a, b) = (image.operand(&IMAGE, lengths[0]), columns.operand(&COLUMNS, lengths[1]));
    request.submit(USUAL, &[&a, &b], request.traffic(lengths[0] as f64 + lengths[1] as f64), |call| {
        body(call, all, planes(image, all.channels, all.pixels()), planes(columns, all.depth(), all.area()))
    })
}

pub fn im2col(
    request: &Request,
    geometry: Geometry,
    image: VectorArgument,
    columns: VectorArgument,
) -> Completion {
    with_columns(request, geometry, [image, columns], ops::unfold)
}

pub fn col2im(
    request: &Request,
    geometry: Geometry,
    columns: VectorArgument,
    image: VectorArgument,
) -> Completion {
    with_columns(request, geometry, [image, columns], |call, all, image, columns| {
        ops::fold(call, all, columns, image)
    })
}

pub fn convgemm(
    request: &Request,
    geometry: Geometry,
    kernel_count: usize,
    batch_count: usize,
    [images, kernels, result]: [VectorArgument; 3],
) -> Completion {
    batch::check_count(batch_count)?;
    let (all, count) = (geometry.windows(batch_count)?, at_least_one("kernelCount", "", kernel_count)?);
    let length = |sizes: &[usize]| sizes.iter().copied().fold(1, usize::saturating_mul);
    let a = images.operand(
        &const { Role::A.lent_to("images", "offImages") },
        length(&[all.images, all.channels, all.pixels()]),
    );
    let b =
        kernels.operand(&const { Role::B.lent_to("kernels", "offKernels") }, length(&[count, all.depth()]));
    let c = result
        .operand(&const { Role::C.lent_to("result", "offResult") }, length(&[all.images, count, all.area()]));
    let work = request.arithmetic([all.area(), count, all.depth()], all.images as f64);
    request.submit(WITHOUT_SETUP, &[&a, &b, &c], work, |call| {
        let filters = Matrix::dense(kernels.buffer, kernels.offset, all.depth(), count, all.depth());
        let (images, result) =
            (planes(images, all.channels, all.pixels()), planes(result, count, all.area()));
        ops::convolve(call, all, images, filters, result)
    })
}
