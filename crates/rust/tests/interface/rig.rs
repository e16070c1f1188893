//! Random operands in random layouts, with guard values all around them.

use std::marker::PhantomData;
use std::sync::LazyLock;

use clblas::half::f16;
use clblas::num_complex::{Complex32, Complex64, c32, c64};
use clblas::opencl3::command_queue::CommandQueue;
use clblas::opencl3::memory::Buffer;
use clblas::{Batch, Element, Matrix, Origin, Plain, Result, Side, Triangle, Vector, at, download, upload};

use crate::host::Host;

static QUEUE: LazyLock<CommandQueue> =
    LazyLock::new(|| clblas::default_queue().expect("the tests need a device"));

pub fn queue() -> &'static CommandQueue {
    &QUEUE
}

/// A type that the reference's numbers convert to.
pub trait Converted: Plain {
    fn of(value: Complex64) -> Self;

    fn exact(self) -> Complex64;
}

pub trait Sample: Element<Real: Converted> + Converted {
    const LETTER: char;
    const EPSILON: f64;
    const IS_COMPLEX: bool = matches!(Self::LETTER, 'C' | 'Z');
}

macro_rules! converted {
    ($($type:ty: $of:expr, $exact:expr $(, $letter:literal, $epsilon:expr)?;)*) => {$(
        impl Converted for $type {
            fn of(value: Complex64) -> Self {
                ($of as fn(Complex64) -> Self)(value)
            }

            fn exact(self) -> Complex64 {
                ($exact as fn(Self) -> Complex64)(self)
            }
        }

        $(impl Sample for $type {
            const LETTER: char = $letter;
            const EPSILON: f64 = $epsilon as f64;
        })?
    )*};
}

converted! {
    f16: (|it| f16::from_f64(it.re)), (|it| f64::from(it).into()), 'H', f16::EPSILON.to_f32_const();
    f32: (|it| it.re as f32), (|it| f64::from(it).into()), 'S', f32::EPSILON;
    f64: (|it| it.re), Complex64::from, 'D', f64::EPSILON;
    Complex32: (|it| c32(it.re as f32, it.im as f32)), (|it| c64(it.re, it.im)), 'C', f32::EPSILON;
    Complex64: (|it| it), (|it| it), 'Z', f64::EPSILON;
    i32: (|it| it.re as i32), (|it| f64::from(it).into());
    u32: (|it| it.re as u32), (|it| f64::from(it).into());
}

/// One round of a test.
pub struct Rig<T> {
    pub random: fastrand::Rng,
    largest: usize,
    element: PhantomData<T>,
}

/// The last round is past the sizes that the solvers take in one launch.
pub fn rounds<T: Sample>(test: fn(&mut Rig<T>) -> Result<()>) {
    for (round, largest) in [1, 2, 3, 5, 5, 7, 7, 9, 9, 12, 20, 45].into_iter().enumerate() {
        println!("round {round} in precision {}", T::LETTER);
        test(&mut Rig::new(round as u64 * 128 + T::LETTER as u64, largest)).unwrap();
    }
}

impl<T: Sample> Rig<T> {
    pub fn new(seed: u64, largest: usize) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), largest, element: PhantomData }
    }

    pub fn sizes<const N: usize>(&mut self) -> [usize; N] {
        [(); N].map(|()| self.random.usize((self.largest * 3 / 4).max(1)..=self.largest))
    }

    pub fn coin(&mut self) -> bool {
        self.random.bool()
    }

    pub fn side(&mut self) -> Side {
        if self.coin() { Side::Left } else { Side::Right }
    }

    /// Small integers, whose sums are exact in every precision.
    pub fn number(&mut self) -> Complex64 {
        c64(self.random.i8(-2..=2), if T::IS_COMPLEX { self.random.i8(-2..=2) } else { 0 })
    }

    pub fn matrix(&mut self, rows: usize, columns: usize) -> Host {
        Host::new(rows, columns, |_, _| self.number())
    }

    /// It is well conditioned, and so is each of its triangles, with a unit diagonal too.
    pub fn dominant(&mut self, rows: usize, columns: usize) -> Host {
        let scale = (4 * rows.max(columns)).next_power_of_two() as f64;
        self.matrix(rows, columns).map(|i, j, it| it / scale + if i == j { 2.0 } else { 0.0 })
    }

    /// It is well conditioned, but needs pivots.
    pub fn shuffled(&mut self, order: usize) -> Host {
        (0..order).fold(self.dominant(order, order), |a, row| a.swap_rows(row, self.random.usize(row..order)))
    }

    /// A few roundings for each element of a row.
    pub fn tolerance(&self) -> f64 {
        16.0 * self.largest as f64 * T::EPSILON
    }

    pub fn store(&mut self, host: &Host) -> Stored<T> {
        self.store_all(std::slice::from_ref(host))
    }

    pub fn store_all(&mut self, hosts: &[Host]) -> Stored<T> {
        let is_row_major = self.coin();
        Stored::new(&mut self.random, hosts, is_row_major)
    }

    /// An input whose view may be a conjugate.
    pub fn factor(&mut self, host: &Host) -> Stored<T> {
        let is_conjugated = self.coin();
        self.factors(std::slice::from_ref(host), is_conjugated)
    }

    pub fn factors(&mut self, hosts: &[Host], is_conjugated: bool) -> Stored<T> {
        let stored: Vec<_> =
            hosts.iter().map(|it| if is_conjugated { it.conjugate() } else { it.clone() }).collect();
        Stored { is_conjugated, ..self.store_all(&stored) }
    }

    /// `count` vectors of `len` adjacent elements, which hold nonsense.
    pub fn arrays<U: Converted>(&mut self, len: usize, count: usize) -> Stored<U> {
        Stored::new(&mut self.random, &vec![Host::new(len, 1, |_, _| c64(99, 0)); count], false)
    }

    pub fn array<U: Converted>(&mut self, elements: &[Complex64]) -> Stored<U> {
        Stored::new(&mut self.random, &[Host::column(elements)], false)
    }
}

/// Matrices of one shape in a buffer.
pub struct Stored<T> {
    pub buffer: Buffer<T>,
    pub place: Place,
    is_conjugated: bool,
}

#[derive(Clone, Copy)]
pub struct Place {
    shape: [usize; 2],
    is_row_major: bool,
    pub offset: usize,
    ld: usize,
    pub stride: usize,
    count: usize,
}

impl Place {
    fn position(&self, member: usize, i: usize, j: usize) -> usize {
        self.offset + member * self.stride + if self.is_row_major { i * self.ld + j } else { i + j * self.ld }
    }

    fn view<R>(&self, buffer: impl Into<Origin<R>>) -> Matrix<R> {
        let ([rows, columns], origin) = (self.shape, at(buffer, self.offset));
        let padded = match self.is_row_major {
            true => Matrix::row_major(origin, rows, self.ld),
            false => Matrix::column_major(origin, self.ld, columns),
        };
        padded.block(..rows, ..columns).unwrap()
    }
}

fn guard<T: Converted>(position: usize) -> T {
    T::of(c64(1000.0 + (position % 1000) as f64, -7.0))
}

pub fn half<R>(matrix: Matrix<R>, is_lower: bool) -> Triangle<R> {
    if is_lower { matrix.lower() } else { matrix.upper() }
}

pub fn unit<R, S>(triangle: Triangle<R, S>, is_unit: bool) -> Triangle<R, S> {
    if is_unit { triangle.unit_diagonal() } else { triangle }
}

impl<T: Converted> Stored<T> {
    fn new(random: &mut fastrand::Rng, hosts: &[Host], is_row_major: bool) -> Self {
        let (shape @ [rows, columns], count) = ([hosts[0].rows, hosts[0].columns], hosts.len());
        let (length, lines) = if is_row_major { (columns, rows) } else { (rows, columns) };
        let (offset, ld) = (random.usize(1..5), length + random.usize(0..3));
        let place = Place { shape, is_row_major, offset, ld, stride: ld * lines + random.usize(0..3), count };
        let mut contents: Vec<T> = (0..offset + count * place.stride + 4).map(guard).collect();
        for (member, host) in hosts.iter().enumerate() {
            for (at, &element) in host.elements.iter().enumerate() {
                contents[place.position(member, at / columns, at % columns)] = T::of(element);
            }
        }
        Self { buffer: upload(queue(), &contents).unwrap(), place, is_conjugated: false }
    }

    /// The members, once every guard has been found intact.
    #[track_caller]
    pub fn read_all(&self) -> Vec<Host> {
        let (mut contents, [rows, columns]) = (download(queue(), &self.buffer).unwrap(), self.place.shape);
        let mut take = |position: usize| std::mem::replace(&mut contents[position], guard(position)).exact();
        let hosts = (0..self.place.count)
            .map(|member| Host::new(rows, columns, |i, j| take(self.place.position(member, i, j))))
            .collect();
        assert_eq!((0..contents.len()).find(|&at| contents[at] != guard(at)), None, "this guard was written");
        hosts
    }

    #[track_caller]
    pub fn read(&self) -> Host {
        self.read_all().remove(0)
    }

    #[track_caller]
    pub fn assert_is(&self, expected: Host) {
        self.read().assert_near(&expected, 0.0);
    }

    pub fn matrix_mut(&mut self) -> Matrix<&mut T> {
        self.place.view(&mut self.buffer)
    }

    pub fn vector(&self) -> Vector<&T> {
        self.place.view(&self.buffer).column(0).unwrap()
    }

    pub fn vector_mut(&mut self) -> Vector<&mut T> {
        self.matrix_mut().column(0).unwrap()
    }

    pub fn vectors(&self) -> Batch<Vector<&T>> {
        Batch::new(self.vector(), self.place.stride, self.place.count).unwrap()
    }

    pub fn vectors_mut(&mut self) -> Batch<Vector<&mut T>> {
        let Place { stride, count, .. } = self.place;
        Batch::new(self.vector_mut(), stride, count).unwrap()
    }

    pub fn matrices_mut(&mut self) -> Batch<Matrix<&mut T>> {
        let Place { stride, count, .. } = self.place;
        Batch::new(self.matrix_mut(), stride, count).unwrap()
    }

    pub fn triangles_mut(&mut self, is_lower: bool) -> Batch<Triangle<&mut T>> {
        let Place { stride, count, .. } = self.place;
        Batch::new(half(self.matrix_mut(), is_lower), stride, count).unwrap()
    }
}

impl<T: Sample> Stored<T> {
    pub fn matrix(&self) -> Matrix<&T> {
        let stored = self.place.view(&self.buffer);
        if self.is_conjugated { stored.conjugate() } else { stored }
    }

    pub fn matrices(&self) -> Batch<Matrix<&T>> {
        Batch::new(self.matrix(), self.place.stride, self.place.count).unwrap()
    }

    pub fn triangles(&self, is_lower: bool) -> Batch<Triangle<&T>> {
        Batch::new(half(self.matrix(), is_lower), self.place.stride, self.place.count).unwrap()
    }
}
