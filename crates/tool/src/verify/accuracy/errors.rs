//! Holds each engine to twice the worst error of a plain loop of fused multiply-adds, and integers to none.

use anyhow::{Result, ensure};
use clBLAS::model::Precision;
use half::f16;
use num_complex::Complex64;

use super::products::{EXACT, Extent, MEASURED, ordinary};
use super::reference::{self, Reference};
use super::way::{Way, multiply};
use crate::array::{Limits, rounded};
use crate::call::Call;
use crate::check::{Inputs, View, show};
use crate::library::Library;
use crate::parallel::on_each;
use crate::verify::failure::Failure;

/// How many times the worst error of a plain loop an engine's may be.
const ERROR_RATIO: f64 = 2.0;

struct Problem {
    call: Call,
    inputs: Inputs,
    references: Vec<Reference>,
    /// The worst of the plain loop.
    error: f64,
}

/// Each part without its mantissa.
fn binades_of(value: Complex64) -> Complex64 {
    let [re, im] = [value.re, value.im].map(|part| part.abs().log2().floor().exp2());
    Complex64::new(re, im)
}

impl Problem {
    /// `None` if the data is beyond the range of the precision, as much is beyond that of halves.
    fn new(call: &Call) -> Option<Self> {
        let inputs = Inputs::poisoned(call);
        let references = reference::product(inputs.view('a', 0), inputs.view('b', 0));
        let worst = |error: &dyn Fn(&Reference) -> f64| references.iter().map(error).fold(0.0, f64::max);
        let roundoff = match call.precision() {
            Precision::Half => f16::EPSILON.to_f64() / 2.0,
            precision => Limits::of(precision).roundoff,
        };
        // A loop that rounds at all rounds its result, though no element of a sample need show all of that.
        let error = match worst(&|sum| sum.error_of(sum.looped)) {
            0.0 => 0.0,
            seen => seen.max(worst(&|sum| roundoff * binades_of(sum.exact()).norm() / sum.size)),
        };
        let is_in_range = references.iter().all(|sum| sum.looped.is_finite());
        is_in_range.then(|| Self { call: call.clone(), inputs, references, error })
    }

    /// The ratio of the library's worst error to the loop's. It is 0 for a product that has to be exact.
    fn ratio(&self, library: &Library) -> Result<f64> {
        let Self { call, inputs, references, .. } = self;
        let result = multiply(library, call, inputs)?;
        let c = View::new(inputs.view('c', 0).operand, &result, 0);
        let mut worst = 0.0f64;
        for (index, sum) in references.iter().enumerate() {
            let (row, column) = (index % c.rows(), index / c.rows());
            let (got, exact) = (c.at(row, column), sum.exact());
            if EXACT.contains(&call.data) {
                let is_right = got == rounded(exact, call.precision());
                ensure!(is_right, "C({row}, {column}) is {}, and not exactly {}", show(got), show(exact));
            } else {
                ensure!(got.is_finite(), "C({row}, {column}) is {}, and not {}", show(got), show(exact));
                worst = worst.max(sum.error_of(got));
            }
        }
        let ratio = if worst == 0.0 { 0.0 } else { worst / self.error };
        ensure!(ratio <= ERROR_RATIO, "the worst error is {ratio:.2} times that of a plain loop");
        Ok(ratio)
    }
}

/// The outcome for each way and each problem that it takes.
type Ratios = Vec<Vec<Option<Result<f64>>>>;

pub fn run(libraries: &[Library], gemm: &Call, ways: &[Way], extent: &Extent) -> Vec<Failure> {
    let problems = on_each(libraries, &ordinary(gemm, extent), |_, call| Problem::new(call));
    let problems: Vec<_> = problems.into_iter().flatten().collect();
    let try_all = |way: &Way| {
        let try_one =
            |library: &_, problem: &Problem| way.takes(&problem.call).then(|| problem.ratio(library));
        way.during(|| on_each(libraries, &problems, try_one))
    };
    let ratios: Ratios = ways.iter().map(try_all).collect();
    print_table(&problems, ways, &ratios);

    let outcomes = ways.iter().zip(ratios).flat_map(|(way, ratios)| {
        problems
            .iter()
            .zip(ratios)
            .filter_map(|(problem, ratio)| Some(way.failure(&problem.call, ratio?.err()?)))
    });
    outcomes.collect()
}

/// A row for each kind of data, and a column for each engine.
fn print_table(problems: &[Problem], ways: &[Way], ratios: &Ratios) {
    let engines: Vec<_> = ways.chunk_by(|one, other| one.name() == other.name()).collect();
    let names: String = engines.iter().map(|ways| format!("{:>9}", ways[0].name())).collect();
    println!("\nThe worst error of a plain loop relative to |A||B|, and each engine's as a multiple of that");
    println!("{:<8}{:<18}{:>8}{:>9}{names}", "routine", "data", "k", "loop");

    let is_measured = |problem: &Problem| MEASURED.contains(&problem.call.data);
    let mut first = 0;
    for row in problems.chunk_by(|one, other| one.call.data == other.call.data && !is_measured(one)) {
        let (Problem { call, error, .. }, places) = (&row[0], first..first + row.len());
        let cell = |own: &&[Way]| {
            let ratios = ways.iter().zip(ratios).filter(|(way, _)| way.name() == own[0].name());
            let outcomes: Vec<_> =
                ratios.flat_map(|(_, ratios)| ratios[places.clone()].iter().flatten()).collect();
            let text = match outcomes.iter().map(|outcome| outcome.as_ref().ok()).collect::<Option<Vec<_>>>()
            {
                None => "FAILED".into(),
                Some(ratios) => match ratios.into_iter().copied().reduce(f64::max) {
                    None => "-".into(),
                    Some(0.0) => "exact".into(),
                    Some(worst) => format!("{worst:.2}"),
                },
            };
            format!("{text:>9}")
        };
        let [k, error] = match is_measured(&row[0]) {
            true => [call.sizes[2].to_string(), format!("{error:.1e}")],
            false => Default::default(),
        };
        let cells: String = engines.iter().map(cell).collect();
        println!("{:<8}{:<18}{k:>8}{error:>9}{cells}", call.function.name(), call.data.word());
        first = places.end;
    }
}
