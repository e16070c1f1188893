//! Convolutions

use crate::blas::convolution::{self, Geometry};
use crate::capi::prelude::*;

/// Exports a routine that starts with the arguments of a [`Geometry`].
macro_rules! windowed {
    (
        $(#[$doc:meta])*
        $name:ident<$T:ty>($($argument:ident: $type:ty),* $(,)?) |$request:ident, $geometry:ident| $body:expr
    ) => { routine! {
        $(#[$doc])*
        $name<$T>(
            mode: clblasKernelMode, channels: usize, height: usize, width: usize, kernelH: usize, kernelW: usize,
            padH: usize, padW: usize, strideH: usize, strideW: usize, dilationH: usize, dilationW: usize,
            $($argument: $type,)*
        )
        |$request| {
            let (size, kernel, pad) = ([height, width], [kernelH, kernelW], [padH, padW]);
            let (stride, dilation) = ([strideH, strideW], [dilationH, dilationW]);
            let $geometry = Geometry { mode, channels, size, kernel, pad, stride, dilation };
            $body
        }
    }};
}

macro_rules! im2col {
    ($name:ident, $T:ty) => { windowed! {
        /// Copies each window of image[channels][height][width] into
        /// columns[channels][kernelH][kernelW][outputH][outputW].
        $name<$T>(image: cl_mem, offImage: usize, columns: cl_mem, offColumns: usize)
        |request, geometry| {
            let (image, columns) = (Vect::contiguous(image, offImage), Vect::contiguous(columns, offColumns));
            convolution::im2col(request, geometry, image, columns)
        }
    }};
}
im2col!(clblasSim2col, cl_float);
im2col!(clblasDim2col, cl_double);
im2col!(clblasCim2col, FloatComplex);
im2col!(clblasZim2col, DoubleComplex);
im2col!(clblasHim2col, cl_half);

macro_rules! col2im {
    ($name:ident, $T:ty) => { windowed! {
        /// Adds each element of columns to the pixel of image from which im2col would take it.
        $name<$T>(columns: cl_mem, offColumns: usize, image: cl_mem, offImage: usize)
        |request, geometry| {
            let (columns, image) = (Vect::contiguous(columns, offColumns), Vect::contiguous(image, offImage));
            convolution::col2im(request, geometry, columns, image)
        }
    }};
}
col2im!(clblasScol2im, cl_float);
col2im!(clblasDcol2im, cl_double);
col2im!(clblasCcol2im, FloatComplex);
col2im!(clblasZcol2im, DoubleComplex);
col2im!(clblasHcol2im, cl_half);

macro_rules! convgemm {
    ($name:ident, $T:ty) => {
        windowed! {
            /// Writes result[batchCount][kernelCount][outputH][outputW]: each of
            /// images[batchCount][channels][height][width] under each of
            /// kernels[kernelCount][channels][kernelH][kernelW], summed over the channels.
            $name<$T>(
                kernelCount: usize, batchCount: usize, images: cl_mem, offImages: usize,
                kernels: cl_mem, offKernels: usize, result: cl_mem, offResult: usize,
            )
            |request, geometry| {
                let tensors = [(images, offImages), (kernels, offKernels), (result, offResult)];
                let tensors = tensors.map(|(buffer, offset)| Vect::contiguous(buffer, offset));
                convolution::convgemm(request, geometry, kernelCount, batchCount, tensors)
            }
        }
    };
}
convgemm!(clblasSconvgemm, cl_float);
convgemm!(clblasDconvgemm, cl_double);
convgemm!(clblasHconvgemm, cl_half);
