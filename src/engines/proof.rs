//! The product by which a kernel proves itself: small, ragged in every direction, and of integers, so that the
//! answer is exact in any order. One term of each sum fills the whole mantissa, so a kernel that drops low bits fails.

use half::f16;

use super::engine::Engine;
use super::launch;
use super::plan::Part;
use super::task::{Product, Task};
use crate::cl::{Buffer, Mem};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Precision, Scalar};
use crate::runtime::{Call, PrivateQueue, Workspace};

const ROWS: usize = 69;
const COLUMNS: usize = 67;
const DEPTH: usize = 45;
/// Of all three matrices. It suits wide accesses, and leaves padding that has to stay as it is.
const STEP: usize = 72;
const ALPHA: i64 = 2;
const BETA: i64 = -2;
/// The values of k that have the long terms: with the length in A, in B, and in both by halves.
const LONG_TERMS: [usize; 3] = [3, 20, 41];

type Integer = [i64; 2];

/// An odd number with either sign. Of a length above 2, it is in the first eighth of those with so many bits.
fn odd_number(bits: u32, seed: [usize; 2]) -> i64 {
    let hash = xxhash_rust::xxh3::xxh3_64(seed.map(usize::to_le_bytes).as_flattened()) as i64;
    let size =
        if bits <= 2 { hash & ((1 << bits) - 1) } else { 1 << (bits - 1) | hash & ((1 << (bits - 4)) - 1) };
    (size | 1) * hash.signum()
}

/// `bits` has the lengths of the two parts of the element in a row and a column.
fn matrix(
    (columns, seed): (usize, usize),
    precision: Precision,
    bits: impl Fn(usize, usize) -> [u32; 2],
) -> Vec<Integer> {
    let part = |index: usize, part: usize| match bits(index % STEP, index / STEP)[part] {
        bits if bits > 0 && part < precision.parts() => odd_number(bits, [2 * index + part, seed]),
        _ => 0,
    };
    (0..STEP * columns).map(|index| [part(index, 0), part(index, 1)]).collect()
}

/// A, B and C. Each row of A meets one long term, and all magnitudes in a sum add up to less than a mantissa holds.
/// A guard would turn that away, so in `dense` ones all terms are equally long.
fn operands(precision: Precision, dense: bool) -> [Vec<Integer>; 3] {
    let digits = match precision {
        Precision::Half => f16::MANTISSA_DIGITS,
        _ if precision.is_double() => f64::MANTISSA_DIGITS,
        _ => f32::MANTISSA_DIGITS,
    };
    let kind_of = |k: usize| LONG_TERMS.iter().position(|&place| place == k && !dense);
    let usual = [if dense { digits / 2 - 4 } else { 2 }; 2];
    let in_a = [[digits; 2], [1, 0], [digits / 2, 0]];
    let in_b = [[1, 0], [digits; 2], [digits - digits / 2 + 1; 2]];
    let a =
        |row: usize, k| kind_of(k).map_or(usual, |kind| if row % 3 == kind { in_a[kind] } else { [0; 2] });
    let b = |k, _| kind_of(k).map_or(usual, |kind| in_b[kind]);
    [
        matrix((DEPTH, 1), precision, a),
        matrix((COLUMNS, 2), precision, b),
        matrix((COLUMNS, 3), precision, |_, _| [2; 2]),
    ]
}

fn multiply(a: &[Integer], b: &[Integer], c: &mut [Integer]) {
    for (row, column) in (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (row, column))) {
        let result = &mut c[row + column * STEP];
        *result = result.map(|part| BETA * part);
        for k in 0..DEPTH {
            let ([a_re, a_im], [b_re, b_im]) = (a[row + k * STEP], b[k + column * STEP]);
            result[0] += ALPHA * (a_re * b_re - a_im * b_im);
            result[1] += ALPHA * (a_re * b_im + a_im * b_re);
        }
    }
}

fn encoded(elements: &[Integer], precision: Precision) -> Vec<u8> {
    let parts = elements.iter().flat_map(|element| &element[..precision.parts()]).map(|&part| part as f64);
    match precision {
        Precision::Half => parts.flat_map(|part| f16::from_f64(part).to_ne_bytes()).collect(),
        _ if precision.is_double() => parts.flat_map(f64::to_ne_bytes).collect(),
        _ => parts.flat_map(|part| (part as f32).to_ne_bytes()).collect(),
    }
}

/// Returns what was wrong, if anything.
pub fn trial(
    call: &mut Call,
    queue: &PrivateQueue,
    engine: &dyn Engine,
    kernel: &'static Kernel,
) -> Result<Option<String>> {
    let (precision, of_c) = (call.precision(), call.output_precision());
    let [a, b, mut c] = operands(precision, engine.is_proved_on_dense_data());
    let upload = |elements: &[Integer], precision| {
        Buffer::with_contents(call.context(), &encoded(elements, precision))
    };
    let buffers = [upload(&a, precision)?, upload(&b, precision)?, upload(&c, of_c)?];
    let view = |index: usize, rows, columns| Matrix::dense(buffers[index].handle(), 0, rows, columns, STEP);
    let task = Task::new(Product {
        alpha: Scalar::real(ALPHA as f64),
        a: view(0, ROWS, DEPTH),
        b: view(1, DEPTH, COLUMNS),
        beta: Scalar::real(BETA as f64),
        c: view(2, ROWS, COLUMNS),
    });
    let Some(plan) = engine.plan(call, &task, kernel, call.program(kernel)?.shape) else {
        return Ok(Some("it cannot run so plain a product".into()));
    };
    let bytes = plan.workspace_bytes();
    let workspace =
        (bytes > 0).then(|| Buffer::new(call.context(), bytes + launch::GATE_BYTES)).transpose()?;
    let buffer = workspace.as_ref().map_or(Mem::NULL, Buffer::handle);
    launch::stages(call, Part { task, plan, workspace: Workspace { buffer, bytes, counters: Mem::NULL } })?;

    multiply(&a, &b, &mut c);
    let wanted = encoded(&c, of_c);
    let got = queue.read(buffers[2].handle(), wanted.len())?;
    Ok(got.iter().zip(&wanted).position(|(got, wanted)| got != wanted).map(|byte| {
        let index = byte / of_c.element_bytes();
        format!("C({}, {}) of a {ROWS}x{COLUMNS}x{DEPTH} product is wrong", index % STEP, index / STEP)
    }))
}
