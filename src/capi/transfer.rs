//! Moving and filling matrices

use std::ffi::c_int;

use super::export::*;
use super::types::*;
use crate::blas;
use crate::blas::transfer::{Rectangle, Site};
use crate::cl::Route;

macro_rules! sub_matrix {
    ($name:ident $(-> $event:ident)?, $route:ident, $From:ty, $To:ty) => { transfer! {
        /// Copies the nx x ny block at (xA, yA) of A, which is nrA x ncA, to (xB, yB) of B, which is
        /// nrB x ncB. x counts rows and y columns, in either order.
        $name $(-> $event)? (
            order: clblasOrder, element_size: usize,
            A: $From, offA: usize, ldA: usize, nrA: usize, ncA: usize, xA: usize, yA: usize,
            B: $To, offB: usize, ldB: usize, nrB: usize, ncB: usize, xB: usize, yB: usize,
            nx: usize, ny: usize,
        )
        |command| {
            let (route, block) = (Route::$route { from: A, to: B }, Rectangle::new(order, element_size, [nx, ny]));
            let (a, b) = (Site::new(offA, ldA, [nrA, ncA], [xA, yA]), Site::new(offB, ldB, [nrB, ncB], [xB, yB]));
            blas::transfer::transfer(command, route, block, a, b)
        }
    }};
}
sub_matrix!(clblasWriteSubMatrix, Write, *const void, cl_mem);
sub_matrix!(clblasWriteSubMatrixAsync -> event, Write, *const void, cl_mem);
sub_matrix!(clblasReadSubMatrix, Read, cl_mem, *mut void);
sub_matrix!(clblasReadSubMatrixAsync -> event, Read, cl_mem, *mut void);
sub_matrix!(clblasCopySubMatrix, Copy, cl_mem, cl_mem);
sub_matrix!(clblasCopySubMatrixAsync -> event, Copy, cl_mem, cl_mem);

macro_rules! matrix {
    ($name:ident $(-> $event:ident)?, $route:ident, $From:ty, $To:ty) => { transfer! {
        /// Copies the matrix A, of sx rows and sy columns, to B.
        $name $(-> $event)? (
            order: clblasOrder, sx: usize, sy: usize, element_size: usize,
            A: $From, offA: usize, ldA: usize, B: $To, offB: usize, ldB: usize,
        )
        |command| {
            let (route, block) = (Route::$route { from: A, to: B }, Rectangle::new(order, element_size, [sx, sy]));
            blas::transfer::transfer(command, route, block, block.whole(offA, ldA), block.whole(offB, ldB))
        }
    }};
}
matrix!(clblasWriteMatrix, Write, *const void, cl_mem);
matrix!(clblasWriteMatrixAsync -> event, Write, *const void, cl_mem);
matrix!(clblasReadMatrix, Read, cl_mem, *mut void);
matrix!(clblasReadMatrixAsync -> event, Read, cl_mem, *mut void);
matrix!(clblasCopyMatrix, Copy, cl_mem, cl_mem);
matrix!(clblasCopyMatrixAsync -> event, Copy, cl_mem, cl_mem);

macro_rules! vector {
    ($name:ident $(-> $event:ident)?, $route:ident, $From:ty, $To:ty) => { transfer! {
        /// Copies nb_elem adjacent elements from A to B.
        $name $(-> $event)? (nb_elem: usize, element_size: usize, A: $From, offA: usize, B: $To, offB: usize)
        |command| {
            let (route, block) = (Route::$route { from: A, to: B }, Rectangle::vector(element_size, nb_elem));
            let (a, b) = (block.whole(offA, nb_elem), block.whole(offB, nb_elem));
            blas::transfer::transfer(command, route, block, a, b)
        }
    }};
}
vector!(clblasWriteVector, Write, *const void, cl_mem);
vector!(clblasWriteVectorAsync -> event, Write, *const void, cl_mem);
vector!(clblasReadVector, Read, cl_mem, *mut void);
vector!(clblasReadVectorAsync -> event, Read, cl_mem, *mut void);
vector!(clblasCopyVector, Copy, cl_mem, cl_mem);
vector!(clblasCopyVectorAsync -> event, Copy, cl_mem, cl_mem);

macro_rules! fill_vector {
    ($name:ident $(-> $event:ident)?) => { transfer! {
        /// Sets nb_elem adjacent elements of A to the one at `pattern`.
        /// element_size is a power of two up to 128.
        $name $(-> $event)? (nb_elem: usize, element_size: usize, A: cl_mem, offA: usize, pattern: *const void)
        |command| blas::fill::vector(command, A, Rectangle::vector(element_size, nb_elem), offA, pattern)
    }};
}
fill_vector!(clblasFillVector);
fill_vector!(clblasFillVectorAsync -> event);

macro_rules! fill_matrix {
    ($name:ident $(-> $event:ident)?) => { transfer! {
        /// Sets every element of A, which is nrA x ncA, to the one at `pattern`.
        /// element_size is a power of two up to 128, or up to 16 if there are gaps between the lines.
        $name $(-> $event)? (
            order: clblasOrder, element_size: usize,
            A: cl_mem, offA: usize, ldA: usize, nrA: usize, ncA: usize, pattern: *const void,
        )
        |command| {
            let block = Rectangle::new(order, element_size, [nrA, ncA]);
            blas::fill::matrix(command, A, block, block.whole(offA, ldA), pattern)
        }
    }};
}
fill_matrix!(clblasFillMatrix);
pub(super) use fill_matrix;

macro_rules! fill_sub_matrix {
    ($name:ident $(-> $event:ident)?, $Index:ty) => { transfer! {
        /// As clblasFillMatrix, for the nx x ny block whose first element is at row xA and column yA.
        $name $(-> $event)? (
            order: clblasOrder, element_size: usize,
            A: cl_mem, offA: usize, ldA: usize, nrA: usize, ncA: usize, xA: $Index, yA: $Index,
            nx: usize, ny: usize, pattern: *const void,
        )
        |command| {
            // A negative index becomes one that is out of bounds.
            let site = Site::new(offA, ldA, [nrA, ncA], [xA as usize, yA as usize]);
            blas::fill::matrix(command, A, Rectangle::new(order, element_size, [nx, ny]), site, pattern)
        }
    }};
}
fill_sub_matrix!(clblasFillSubMatrix, usize);
fill_sub_matrix!(clblasFillSubMatrixAsync -> event, c_int);
