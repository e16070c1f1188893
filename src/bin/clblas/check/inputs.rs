//! The contents of a call's buffers before it runs.

use num_complex::Complex64;

use super::reference::sided_product;
use super::values::Values;
use super::view::View;
use crate::array::Array;
use crate::call::{Access, Call, Data, Family, Operand, Parameter, Storage, Structure};

const NAN: Complex64 = Complex64::new(f64::NAN, f64::NAN);
/// Around outputs. A NaN would not do: it survives being updated.
const GUARD: Complex64 = Complex64::new(-777.25, 333.5);
/// Elements after which a large operand repeats. A prime, so that no two nearby lines are alike.
const PERIOD: usize = 262_139;

pub struct Inputs {
    pub operands: Vec<Operand>,
    /// One for each operand.
    pub arrays: Vec<Array>,
}

impl Inputs {
    /// For testing: NaN in all that must not be read, and guard values around all that is written.
    pub fn poisoned(call: &Call) -> Self {
        Self::new(call, |operand, values| poisoned(call, operand, values))
    }

    /// For timing: finite throughout, and quick to make at any size.
    pub fn plain(call: &Call) -> Self {
        Self::new(call, |operand, values| plain(call, operand, values))
    }

    fn new(call: &Call, fill: impl Fn(&Operand, Values) -> Array) -> Self {
        let operands = call.operands();
        let is_read = |operand: &&Operand| matches!(operand.access, Access::Read | Access::Update);
        let first = operands.iter().find(is_read).map(|operand| operand.name);
        let array = |operand| fill(operand, Values::new(call, operand, first == Some(operand.name)));
        let mut inputs = Self { arrays: operands.iter().map(array).collect(), operands };
        if Data::FACTORS.contains(&call.data) && call.scalars(0)[0] != Complex64::ZERO {
            inputs.make_solution_modest(call);
        }
        inputs
    }

    /// Turns the right-hand side into A times itself. With an ill-conditioned A, a random one has a
    /// solution so large that any solver's residual looks small.
    fn make_solution_modest(&mut self, call: &Call) {
        let (operand, mut right_side) = (&self.operands[1], self.arrays[1].clone());
        let product = sided_product(call, self.view('a', 0), self.view(operand.name, 0));
        operand.for_each_stored(|_, row, column| {
            right_side.set(operand.position(0, row, column), product.entry(row, column).value);
        });
        self.arrays[1] = right_side;
    }

    pub fn index_of(&self, name: char) -> usize {
        self.operands.iter().position(|operand| operand.name == name).expect("the routine has this operand")
    }

    pub fn view(&self, name: char, batch: usize) -> View<'_> {
        let index = self.index_of(name);
        View::new(&self.operands[index], &self.arrays[index], batch)
    }
}

fn is_read(call: &Call, operand: &Operand, batch: usize) -> bool {
    let [alpha, beta] = call.scalars(batch).map(|scalar| scalar != Complex64::ZERO);
    match (operand.access, call.family()) {
        (Access::Write | Access::Scratch, _) => false,
        (_, Family::Scal | Family::Rot) => true,
        (Access::Read, _) | (_, Family::Trmm | Family::Trsm) => alpha,
        _ => beta || !call.routine.takes(Parameter::Beta),
    }
}

fn poisoned(call: &Call, operand: &Operand, mut values: Values) -> Array {
    let background = if operand.access == Access::Read { NAN } else { GUARD };
    let mut array = Array::filled(operand.precision, operand.buffer_length(), background);
    let read: Vec<bool> = (0..call.batch_count).map(|batch| is_read(call, operand, batch)).collect();
    let changes = !call.changes_nothing(0);
    operand.for_each_stored(|batch, row, column| {
        let value = match operand.structure {
            _ if !read[batch] => NAN,
            Structure::UnitDiagonal if row == column => NAN,
            Structure::Hermitian if row == column && changes => {
                Complex64::new(values.next(row, row).re, f64::NAN)
            }
            _ => values.next(row, column),
        };
        array.set(operand.position(batch, row, column), value);
    });
    array
}

fn plain(call: &Call, operand: &Operand, mut values: Values) -> Array {
    let diagonal_step = match operand.storage {
        _ if !values.depend_on_diagonal() => Some(1),
        Storage::Dense(ld) => Some(ld + 1),
        Storage::Band(ld) => Some(ld),
        _ => None,
    };
    let can_repeat = operand.buffer_length() > PERIOD && call.data == Data::Uniform;
    let Some(step) = diagonal_step.filter(|_| can_repeat) else {
        let mut array = Array::filled(operand.precision, operand.buffer_length(), Complex64::ZERO);
        operand.for_each_stored(|batch, row, column| {
            array.set(operand.position(batch, row, column), values.next(row, column));
        });
        return array;
    };
    // A period that is a multiple of the diagonal's step keeps the diagonal in its place.
    let period = (step * (PERIOD.div_ceil(step) | 1)).min(operand.buffer_length());
    let diagonal = operand.position(0, 0, 0) % step;
    let mut array = Array::filled(operand.precision, period, Complex64::ZERO);
    (0..period).for_each(|index| array.set(index, values.next(0, usize::from(index % step != diagonal))));
    array
}
