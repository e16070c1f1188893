//! The contents of a call's buffers before it runs.

use fastrand::Rng;
use num_complex::Complex64;

use super::equation::sided_product;
use super::solvers;
use super::values::Values;
use super::view::View;
use crate::array::Array;
use crate::call::{Access, Call, Data, Family, LONGEST_RUN, Operand, Parameter, Run, Storage, Structure};

const NAN: Complex64 = Complex64::new(f64::NAN, f64::NAN);
/// Around outputs. A NaN would not do: it survives being updated.
const GUARD: Complex64 = Complex64::new(-777.25, 333.5);
/// Elements after which a large operand repeats. A prime, so that no two nearby lines are alike.
const PERIOD: usize = 262_139;
const POOL: usize = 3 * LONGEST_RUN;

pub struct Inputs {
    pub operands: Vec<Operand>,
    /// One for each operand.
    pub arrays: Vec<Array>,
}

impl Inputs {
    /// For testing: NaN in all that must not be read, and guard values around all that is written.
    pub fn poisoned(call: &Call) -> Self {
        if call.family().is_solver() {
            return Self::of_solver(call, NAN);
        }
        Self::new(call, |operand, values| filled(call, operand, values, true))
    }

    /// For timing: finite throughout, and quick to make at any size.
    pub fn plain(call: &Call) -> Self {
        if call.family().is_solver() {
            return Self::of_solver(call, Complex64::ZERO);
        }
        Self::new(call, |operand, values| plain(call, operand, values))
    }

    /// What [`Self::plain`] takes at most. Uniform operands repeat a short stretch, unless they are packed triangles,
    /// a batch of triangles, or a solver's.
    pub fn plain_copies(call: &Call) -> usize {
        let is_packed = call.operands().iter().any(|operand| operand.storage == Storage::Packed);
        usize::from(!can_repeat(call) || is_packed)
    }

    fn of_solver(call: &Call, unread: Complex64) -> Self {
        let operands = call.operands();
        let blank = |operand: &Operand| {
            let background = if operand.is_output() { GUARD } else { unread };
            Array::filled(operand.precision, operand.buffer_length(), background)
        };
        let mut inputs = Self { arrays: operands.iter().map(blank).collect(), operands };
        solvers::fill(call, &mut inputs, unread);
        inputs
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
        operand.for_each_stored(|batch, row, column| {
            let product = sided_product(call, self.view('a', batch), self.view(operand.name, batch));
            right_side.set(operand.position(batch, row, column), product.entry(row, column).value);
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

fn filled(call: &Call, operand: &Operand, mut values: Values, is_poisoned: bool) -> Array {
    let background = if is_poisoned && operand.access == Access::Read { NAN } else { GUARD };
    let mut array = Array::filled(operand.precision, operand.buffer_length(), background);
    let has_real_diagonal = operand.structure == Structure::Hermitian && !call.changes_nothing(0);
    let mut entry = |row, column| match operand.structure {
        _ if !is_poisoned => values.next(row, column),
        Structure::UnitDiagonal if row == column => NAN,
        _ if row == column && has_real_diagonal => Complex64::new(values.next(row, row).re, f64::NAN),
        _ => values.next(row, column),
    };
    // A large operand is put together from random stretches of a pool, at the speed of copying.
    let is_pooled = operand.buffer_length() > 2 * POOL && matches!(call.data, Data::Uniform | Data::Integers);
    let mut pool = Array::filled(operand.precision, if is_pooled { POOL } else { 0 }, NAN);
    (0..POOL).take_while(|_| is_pooled).for_each(|index| pool.set(index, entry(0, 1)));
    let mut random = Rng::with_seed(call.seed + operand.name as u64).fork();
    for batch in 0..operand.distinct_matrices() {
        let is_read = !is_poisoned || is_read(call, operand, batch);
        for Run { line, places, start } in operand.runs(batch) {
            let mut one_by_one = places.clone();
            if is_pooled && is_read {
                let first = random.usize(..POOL - places.len());
                array.copy_run(start, &pool, first..first + places.len());
                one_by_one = places.start.max(line)..places.end.min(line + 1);
            }
            for place in one_by_one {
                let (row, column) = operand.coordinates(line, place);
                array.set(start + place - places.start, if is_read { entry(row, column) } else { NAN });
            }
        }
    }
    array
}

fn can_repeat(call: &Call) -> bool {
    let has_many_diagonals = call.family().solves() && call.batch_count > 1;
    call.data == Data::Uniform && !call.family().is_solver() && !has_many_diagonals
}

fn plain(call: &Call, operand: &Operand, mut values: Values) -> Array {
    let diagonal_step = match operand.storage {
        _ if !values.depend_on_diagonal() => Some(1),
        Storage::Dense(ld) => Some(ld + 1),
        Storage::Band(ld) => Some(ld),
        _ => None,
    };
    let can_repeat = operand.buffer_length() > PERIOD && can_repeat(call);
    let Some(step) = diagonal_step.filter(|_| can_repeat) else {
        return filled(call, operand, values, false);
    };
    // A period that is a multiple of the diagonal's step keeps the diagonal in its place.
    let period = (step * (PERIOD.div_ceil(step) | 1)).min(operand.buffer_length());
    let diagonal = operand.position(0, 0, 0) % step;
    let mut array = Array::filled(operand.precision, period, Complex64::ZERO);
    (0..period).for_each(|index| array.set(index, values.next(0, usize::from(index % step != diagonal))));
    array
}
