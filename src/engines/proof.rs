//! The product by which a kernel proves itself: small, ragged in every direction, and of integers, so that the
//! answer is exact in any order.

use half::f16;

use super::launch::launch;
use super::{Engine, Product, Task};
use crate::cl::{Buffer, Mem};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Precision, Scalar};
use crate::runtime::{Call, Workspace};

const ROWS: usize = 69;
const COLUMNS: usize = 67;
const DEPTH: usize = 45;
/// Of all three matrices. It suits wide accesses, and leaves padding that has to stay as it is.
const STEP: usize = 72;
const ALPHA: i32 = 2;
const BETA: i32 = -1;

type Integer = [i32; 2];

/// Parts are odd, so that no result is zero, which has two signs. Sums stay exact in half precision.
fn matrix(columns: usize, seed: u64, precision: Precision) -> Vec<Integer> {
    let part = |index: usize| {
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed);
        [-3, -1, 1, 3][hash as usize % 4]
    };
    let element = |index| [part(2 * index), if precision.is_complex() { part(2 * index + 1) } else { 0 }];
    (0..STEP * columns).map(element).collect()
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
    let parts =
        elements.iter().flat_map(|element| &element[..precision.parts()]).map(|&part| f64::from(part));
    match precision {
        Precision::Half => parts.flat_map(|part| f16::from_f64(part).to_ne_bytes()).collect(),
        _ if precision.is_double() => parts.flat_map(f64::to_ne_bytes).collect(),
        _ => parts.flat_map(|part| (part as f32).to_ne_bytes()).collect(),
    }
}

/// Returns what was wrong, if anything.
pub fn trial(call: &mut Call, engine: &dyn Engine, kernel: &'static Kernel) -> Result<Option<String>> {
    let precision = call.precision();
    let [a, b, mut c] =
        [(DEPTH, 1), (COLUMNS, 2), (COLUMNS, 3)].map(|(columns, seed)| matrix(columns, seed, precision));
    let upload = |elements: &[Integer]| Buffer::with_contents(call.context(), &encoded(elements, precision));
    let buffers = [upload(&a)?, upload(&b)?, upload(&c)?];
    let view = |index: usize, rows, columns| Matrix::dense(buffers[index].handle(), 0, rows, columns, STEP);
    let task = Task::new(Product {
        alpha: Scalar::real(ALPHA.into()),
        a: view(0, ROWS, DEPTH),
        b: view(1, DEPTH, COLUMNS),
        beta: Scalar::real(BETA.into()),
        c: view(2, ROWS, COLUMNS),
    });
    let Some(plan) = engine.plan(call, &task, kernel, call.program(kernel)?.shape) else {
        return Ok(Some("it cannot run so plain a product".into()));
    };
    let bytes = plan.workspace_bytes();
    let workspace = (bytes > 0).then(|| Buffer::new(call.context(), bytes)).transpose()?;
    let buffer = workspace.as_ref().map_or(Mem::NULL, Buffer::handle);
    engine.survey(call, &task, &plan, buffer)?;
    launch(call, &task, engine, &plan, Workspace { buffer, bytes, counters: Mem::NULL })?;

    multiply(&a, &b, &mut c);
    let wanted = encoded(&c, precision);
    let got = call.read(buffers[2].handle(), wanted.len())?;
    Ok(got.iter().zip(&wanted).position(|(got, wanted)| got != wanted).map(|byte| {
        let index = byte / precision.element_bytes();
        format!("C({}, {}) of a {ROWS}x{COLUMNS}x{DEPTH} product is wrong", index % STEP, index / STEP)
    }))
}
