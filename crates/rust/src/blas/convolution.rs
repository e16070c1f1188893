//! Convolutions of images, which lie in buffers without gaps.

use clBLAS::blas::convolution::{self, Geometry};
use clBLAS::blas::{KernelMode, VectorArgument};

use crate::call::routine;
use crate::{Element, Origin, Queue, Real, Result};

/// How a kernel moves over an image. Each pair is the height's, and then the width's.
///
/// Along each axis the output has `(image + 2 * padding - dilation * (kernel - 1) - 1) / stride + 1` pixels.
///
/// ```
/// # use clblas::{Convolution, convgemm, download, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// let (image, kernel) = (upload(&queue, &[1.0f32, 2.0, 4.0, 8.0])?, upload(&queue, &[-1.0f32, 1.0])?);
/// let mut differences = zeros(&queue, 2)?;
/// let convolution = Convolution { stride: [1, 2], ..Convolution::new(1, [1, 4], [1, 2]) };
/// convgemm(&queue, convolution, &image, 1, &kernel, 1, &mut differences)?;
/// assert_eq!(download(&queue, &differences)?, [1.0, 4.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Convolution {
    /// The planes of an image.
    pub channels: usize,
    /// The size of an image.
    pub image: [usize; 2],
    /// The size of the kernel.
    pub kernel: [usize; 2],
    /// The zeros on each side of the image.
    pub padding: [usize; 2],
    /// The distance between two windows.
    pub stride: [usize; 2],
    /// The distance between two pixels of a window.
    pub dilation: [usize; 2],
    /// Whether the kernel is taken from last to first. If not, this is a cross-correlation, as in neural networks.
    pub flips_kernel: bool,
}

impl Convolution {
    /// A cross-correlation with no padding, and a stride and a dilation of 1.
    pub fn new(channels: usize, image: [usize; 2], kernel: [usize; 2]) -> Self {
        Self {
            channels,
            image,
            kernel,
            padding: [0; 2],
            stride: [1; 2],
            dilation: [1; 2],
            flips_kernel: false,
        }
    }

    fn geometry(self) -> Geometry {
        let mode = if self.flips_kernel { KernelMode::Convolution } else { KernelMode::CrossCorrelation };
        Geometry::new(
            mode,
            self.channels,
            self.image,
            [self.kernel, self.padding, self.stride, self.dilation],
        )
    }
}

fn tensor<R>(origin: &Origin<R>) -> VectorArgument<'static> {
    VectorArgument::contiguous(origin.memory.handle, origin.offset)
}

/// Copies each window of `image[channels][height][width]` into
/// `columns[channels][kernel height][kernel width][output height][output width]`.
pub fn im2col<'a, T: Element, Q: Queue>(
    queue: Q,
    convolution: Convolution,
    image: impl Into<Origin<&'a T>>,
    columns: impl Into<Origin<&'a mut T>>,
) -> Result<Q::Output> {
    let (image, columns) = (image.into(), columns.into());
    routine!(im2col<T>).run(
        queue,
        &[image.memory.read("image"), columns.memory.written("columns")],
        |request| convolution::im2col(request, convolution.geometry(), tensor(&image), tensor(&columns)),
    )
}

/// Adds each element of `columns` to the pixel of `image` from which [`im2col`] would take it.
pub fn col2im<'a, T: Element, Q: Queue>(
    queue: Q,
    convolution: Convolution,
    columns: impl Into<Origin<&'a T>>,
    image: impl Into<Origin<&'a mut T>>,
) -> Result<Q::Output> {
    let (columns, image) = (columns.into(), image.into());
    routine!(col2im<T>).run(
        queue,
        &[columns.memory.read("columns"), image.memory.updated("image")],
        |request| convolution::col2im(request, convolution.geometry(), tensor(&columns), tensor(&image)),
    )
}

/// Convolves each of `images[image_count][channels][height][width]` with each of
/// `kernels[kernel_count][channels][kernel height][kernel width]`, and sums over the channels.
///
/// It writes `result[image_count][kernel_count][output height][output width]`.
pub fn convgemm<'a, T: Real, Q: Queue>(
    queue: Q,
    convolution: Convolution,
    images: impl Into<Origin<&'a T>>,
    image_count: usize,
    kernels: impl Into<Origin<&'a T>>,
    kernel_count: usize,
    result: impl Into<Origin<&'a mut T>>,
) -> Result<Q::Output> {
    let (images, kernels, result) = (images.into(), kernels.into(), result.into());
    let uses =
        [images.memory.read("images"), kernels.memory.read("kernels"), result.memory.written("result")];
    routine!(convgemm<T>).run(queue, &uses, |request| {
        let tensors = [tensor(&images), tensor(&kernels), tensor(&result)];
        convolution::convgemm(request, convolution.geometry(), kernel_count, image_count, tensors)
    })
}
