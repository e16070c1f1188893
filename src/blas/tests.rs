//! Seeded property tests of the extent arithmetic and of the views, against CBLAS's storage formulas.

use fastrand::Rng;

use super::matrix::Storage;
use super::operand::{Operand, Role};
use super::status::*;
use super::transfer::{Rectangle, Site};
use super::{MatrixArgument, Order, VectorArgument};
use crate::cl::Mem;
use crate::model::{Matrix, Triangle};

const CASES: usize = 20_000;
const ELEMENT_BYTES: [usize; 4] = [2, 4, 8, 16];

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn order(rng: &mut Rng) -> Order {
    pick(rng, &[Order::RowMajor, Order::ColumnMajor])
}

/// A small number, or one next to a power of two or to the largest.
fn extreme(rng: &mut Rng) -> usize {
    match rng.u8(..4) {
        0 | 1 => rng.usize(..5),
        2 => (1usize << rng.u32(2..usize::BITS)) - 2 + rng.usize(..5),
        _ => usize::MAX - rng.usize(..3),
    }
}

/// A legal matrix in any storage, and its shape.
fn small_matrix(rng: &mut Rng) -> (MatrixArgument<'static>, [usize; 2]) {
    let (order, offset, padding) = (order(rng), rng.usize(..9), rng.usize(..4));
    let [rows, columns, below, above] = [1..8, 1..8, 0..10, 0..10].map(|range| rng.usize(range));
    let length = if order == Order::RowMajor { columns } else { rows };
    let half = pick(rng, &[Triangle::Upper, Triangle::Lower]);
    match rng.u8(..4) {
        0 => (MatrixArgument::dense(order, Mem::NULL, offset, length + padding), [rows, columns]),
        1 => (
            MatrixArgument::band(order, Mem::NULL, offset, below + above + 1 + padding, below, above),
            [rows, columns],
        ),
        2 => {
            (MatrixArgument::half_band(order, Mem::NULL, offset, below + 1 + padding, below, half), [rows; 2])
        }
        _ => (MatrixArgument::packed(order, Mem::NULL, offset, half), [rows; 2]),
    }
}

/// Where CBLAS stores element (i, j) of a matrix with `n` rows, if it does.
fn cblas_position(matrix: MatrixArgument, n: usize, i: usize, j: usize) -> Option<usize> {
    use Order::*;
    let position = match (matrix.storage, matrix.order) {
        (Storage::Dense { ld }, ColumnMajor) => j * ld + i,
        (Storage::Dense { ld }, RowMajor) => i * ld + j,
        (Storage::Band { below, above, .. }, _) if i > j + below || j > i + above => return None,
        (Storage::Band { ld, above, .. }, ColumnMajor) => j * ld + above + i - j,
        (Storage::Band { ld, below, .. }, RowMajor) => i * ld + below + j - i,
        (Storage::Packed(Triangle::Upper), _) if i > j => return None,
        (Storage::Packed(Triangle::Lower), _) if i < j => return None,
        (Storage::Packed(Triangle::Upper), ColumnMajor) => j * (j + 1) / 2 + i,
        (Storage::Packed(Triangle::Upper), RowMajor) => i * (2 * n - i - 1) / 2 + j,
        (Storage::Packed(Triangle::Lower), ColumnMajor) => j * (2 * n - j - 1) / 2 + i,
        (Storage::Packed(Triangle::Lower), RowMajor) => i * (i + 1) / 2 + j,
    };
    Some(matrix.offset + position)
}

fn view_position(view: Matrix, i: usize, j: usize) -> Option<usize> {
    let element = view.submatrix(i..i + 1, j..j + 1);
    element.is_general().then_some(element.offset as usize)
}

#[test]
fn a_view_finds_each_element_where_cblas_stores_it_and_within_the_extent() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..CASES {
        let (matrix, [rows, columns]) = small_matrix(&mut rng);
        let operand = matrix.operand(&Role::A, [rows, columns]);
        assert_eq!(operand.check_shape(), Ok(()));
        let view = operand.view();
        assert_eq!([view.rows(), view.columns()], [rows, columns]);
        let mut end = 0;
        for (i, j) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
            let position = cblas_position(matrix, rows, i, j);
            assert_eq!(view_position(view, i, j), position, "({i}, {j}) of {operand:?}");
            end = end.max(position.map_or(0, |position| position + 1));
        }
        let extent = operand.extent(1).unwrap();
        // Band storage has corners that hold nothing.
        let is_band = matches!(matrix.storage, Storage::Band { .. });
        assert!(end == extent || is_band && end < extent, "{operand:?} ends at {end}, not {extent}");
    }
}

#[test]
fn a_vector_runs_from_its_offset_to_its_extent_in_the_direction_of_its_increment() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..CASES {
        let (offset, len) = (rng.usize(..9), rng.usize(1..9));
        let increment = pick(&mut rng, &[1, -1, 2, -3, i32::MAX, i32::MIN]);
        let operand = VectorArgument::new(Mem::NULL, offset, increment).operand(&Role::X, len);
        let view = operand.view();
        let ends = [view.offset, view.offset + (len as i64 - 1) * view.stride];
        let [lowest, highest] = [offset as i64, operand.extent(1).unwrap() as i64 - 1];
        assert_eq!(ends, if increment > 0 { [lowest, highest] } else { [highest, lowest] }, "{operand:?}");
    }
}

/// The bytes that `offset + (lines - 1) * step + length` elements take, if a `usize` holds that.
fn wide_extent(offset: usize, lines: usize, step: usize, length: u128, bytes: usize) -> Option<usize> {
    let elements = ((lines as u128 - 1) * step as u128).saturating_add(offset as u128).saturating_add(length);
    usize::try_from(elements.saturating_mul(bytes as u128)).ok()
}

#[test]
fn extreme_matrices_get_the_exact_extent_or_are_refused() {
    let mut rng = Rng::with_seed(3);
    let mut outcomes = [0; 3];
    for _ in 0..CASES {
        let [offset, ld, rows, columns, below, above] = [(); 6].map(|()| extreme(&mut rng));
        let (order, bytes) = (order(&mut rng), pick(&mut rng, &ELEMENT_BYTES));
        let (length, lines) = if order == Order::RowMajor { (columns, rows) } else { (rows, columns) };
        let (matrix, length) = match rng.bool() {
            true => (MatrixArgument::dense(order, Mem::NULL, offset, ld), length as u128),
            false => (
                MatrixArgument::band(order, Mem::NULL, offset, ld, below, above),
                below as u128 + above as u128 + 1,
            ),
        };
        let operand = matrix.operand(&Role::B, [rows, columns]);
        let status = operand.check_shape().map_or_else(|error| status_of(&error), |()| clblasSuccess);
        if rows == 0 || columns == 0 {
            assert_eq!(status, clblasInvalidDim, "{operand:?}");
        } else if (ld as u128) < length {
            assert_eq!(status, clblasInvalidLeadDimB, "{operand:?}");
            outcomes[0] += 1;
        } else {
            let extent = wide_extent(offset, lines, ld, length, bytes);
            assert_eq!((status, operand.extent(bytes)), (clblasSuccess, extent), "{operand:?}");
            outcomes[1 + usize::from(extent.is_some())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "the cases are lopsided: {outcomes:?}");
}

#[test]
fn extreme_vectors_and_packed_matrices_get_the_exact_extent_or_none() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..CASES {
        let (offset, n, bytes) =
            (extreme(&mut rng), extreme(&mut rng).max(1), pick(&mut rng, &ELEMENT_BYTES));
        let increment = pick(&mut rng, &[1, -1, 7, i32::MAX, i32::MIN]);
        let vector = VectorArgument::new(Mem::NULL, offset, increment).operand(&Role::X, n);
        let step = i64::from(increment).unsigned_abs() as usize;
        assert_eq!(vector.extent(bytes), wide_extent(offset, n, step, 1, bytes), "{vector:?}");

        let packed = MatrixArgument::packed(order(&mut rng), Mem::NULL, offset, Triangle::Lower);
        let triangle = n as u128 * (n as u128 - 1) / 2 + n as u128;
        let extent = packed.operand(&Role::A, [n, n]).extent(bytes);
        assert_eq!(extent, wide_extent(offset, 1, 0, triangle, bytes), "{packed:?} of order {n}");
    }
}

#[test]
fn a_block_is_placed_exactly_or_refused() {
    let mut rng = Rng::with_seed(5);
    let mut placed = 0;
    for _ in 0..10 * CASES {
        let [offset, ld, rows, columns, x, y, nx, ny] = [(); 8].map(|()| extreme(&mut rng));
        let (ld, nx, ny, bytes) = (ld.max(1), nx.max(1), ny.max(1), pick(&mut rng, &ELEMENT_BYTES));
        let (rectangle, site) = (
            Rectangle::new(order(&mut rng), bytes, [nx, ny]),
            Site::new(offset, ld, [rows, columns], [x, y]),
        );
        let inside = |at: usize, len: usize, size: usize| {
            at as u128 + len as u128 <= size as u128 && size < (1 << 31) - 1
        };
        let in_bounds = inside(x, nx, rows) && inside(y, ny, columns);
        assert_eq!(rectangle.check_bounds("A", site).is_ok(), in_bounds, "{rectangle:?} at {site:?}");
        if in_bounds {
            let byte_of = |x: usize, y: usize, past: u128| match rectangle.order {
                Order::ColumnMajor => wide_extent(offset, y + 1, ld, x as u128 + past, bytes),
                Order::RowMajor => wide_extent(offset, x + 1, ld, y as u128 + past, bytes),
            };
            let range = ld.checked_mul(bytes).and(byte_of(x, y, 0)).zip(byte_of(x + nx - 1, y + ny - 1, 1));
            let found = rectangle.place("A", site).ok().map(|(placement, end)| (placement.start, end));
            assert_eq!(found, range, "{rectangle:?} at {site:?}");
            placed += usize::from(found.is_some());
        }
    }
    assert!(placed > 100, "only {placed} blocks were placed");
}
