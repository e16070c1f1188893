//! A reversed vector gives what a reversed copy of it would, or is refused.

use clblas::*;

use crate::refusals::assert_refused;
use crate::rig::queue;

#[test]
fn parts_count_from_the_end_of_the_memory() -> Result<()> {
    let values: Vec<u32> = (0..11).collect();
    let buffer = upload(queue(), &values)?;
    let expected: Vec<u32> = values[1..].iter().copied().step_by(2).rev().collect();
    let x = Vector::from(&buffer).slice(1..)?.step_by(2)?.reversed();
    for (start, end, step) in (0..6 * 6 * 4).map(|case| (case % 6, case / 6 % 6, case / 36 + 1)) {
        let Some(part) = expected.get(start..end) else { continue };
        let (view, part) = (x.slice(start..end)?.step_by(step)?, part.iter().copied().step_by(step));
        assert_eq!(download(queue(), view)?, part.clone().collect::<Vec<_>>());
        assert_eq!(download(queue(), view.reversed())?, part.rev().collect::<Vec<_>>());
    }
    let (front, back) = x.split_at(2)?;
    assert_eq!((download(queue(), front)?, download(queue(), back)?), (vec![9, 7], vec![5, 3, 1]));
    Ok(())
}

#[test]
fn routines_respect_the_order() -> Result<()> {
    let q = queue();
    let (input, lower) = (upload(q, &[4.0f32, 99.0, -3.0])?, upload(q, &[1.0f32, 0.0, 2.0, 1.0])?);
    let (x, a) = (Vector::from(&input).step_by(2)?.reversed(), Matrix::row_major(&lower, 2, 2));
    assert_eq!(fetch(q, |to| sum(q, x, to))?, 1.0);
    assert_eq!(fetch(q, |to| asum(q, x, to))?, 7.0);
    assert_eq!(fetch(q, |to| nrm2(q, x, to))?, 5.0);
    assert_eq!(fetch(q, |to| dot(q, x, a.row(1)?, to))?, -2.0);

    type Routine<'a> = &'a dyn Fn(Vector<&mut f32>) -> Result<()>;
    let cases: [(Routine, [f32; 2]); 8] = [
        (&|mut y| scal(q, 2.0, &mut y), [20.0, 40.0]),
        (&|mut y| copy(q, a.row(1)?, &mut y), [2.0, 1.0]),
        (&|mut y| axpy(q, 1.0, x, &mut y), [7.0, 24.0]),
        (&|mut y| gemv(q, 1.0, a, x, 1.0, &mut y), [7.0, 18.0]),
        (&|mut y| trmv(q, a.lower(), &mut y), [10.0, 40.0]),
        (&|mut y| trsv(q, a.lower(), &mut y), [10.0, 0.0]),
        (&|y| axpy_listed(q, &[1.0], List::new(x, &[0])?, &mut List::new(y, &[0])?), [7.0, 24.0]),
        (
            &|y| {
                gemv_batched(
                    q,
                    1.0,
                    Batch::new(a, 0, 1)?,
                    Batch::new(x, 0, 1)?,
                    1.0,
                    &mut Batch::new(y, 0, 1)?,
                )
            },
            [7.0, 18.0],
        ),
    ];
    for (case, (routine, [first, second])) in cases.into_iter().enumerate() {
        let mut output = upload(q, &[99.0, 20.0, 10.0, 99.0])?;
        routine(Vector::from(&mut output).slice(1..3)?.reversed())?;
        assert_eq!(download(q, &output)?, [99.0, second, first, 99.0], "case {case}");
    }
    Ok(())
}

#[test]
fn a_routine_that_cannot_respect_it_refuses() -> Result<()> {
    let (input, mut output, q) = (upload(queue(), &[1.0f32; 5])?, upload(queue(), &[7.0f32; 5])?, queue());
    let x = Vector::from(&input).reversed();
    let no_matrix = |name: &str| format!("{name} is a reversed vector, which cannot serve as a matrix");
    assert_refused(omatcopy(q, 1.0, x, &mut output), &no_matrix("omatcopy<f32>: A"));
    assert_refused(copy(q, x.as_column().column(0)?, &mut output), &no_matrix("copy<f32>: X"));
    assert_refused(download_matrix(q, x), &no_matrix("download_matrix: the buffer"));
    assert_refused(
        fetch(q, |to| iamax(q, x, to)),
        "iamax<f32>: X is reversed, which this routine does not allow",
    );
    let (mut first, mut second) = Vector::new(&mut output, 4).split_at(2)?;
    assert_refused(
        rotm(q, &mut first, &mut second, x),
        "rotm<f32>: PARAM is reversed, which this routine does not allow",
    );
    assert_eq!(download(q, &output)?, [7.0; 5]);
    Ok(())
}
