//! Every routine of CLBlast, once.

use crate::parameter::Parameter::{self, *};
use crate::precision::Precision;

pub struct Routine {
    /// The C++ template's. The C functions have it with a small first letter.
    pub name: &'static str,
    letters: &'static str,
    pub parameters: &'static [&'static [Parameter]],
    pub summary: &'static str,
    pub target: Target,
}

/// The function of libclBLAS that does the work. It takes the same arguments in the same order.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Namesake,
    /// The namesake, which wants a scratch buffer too, except in half precision.
    WithScratch,
    /// `clblasi?extreme`, with this constant of `src/library.rs`.
    Extreme(&'static str),
}

impl Routine {
    pub fn precisions(&self) -> impl Iterator<Item = Precision> {
        self.letters.chars().map(Precision::of)
    }

    pub fn parameters(&self) -> impl Iterator<Item = Parameter> {
        self.parameters.iter().flat_map(|run| run.iter().copied())
    }

    fn stem(&self) -> String {
        self.name[..1].to_lowercase() + &self.name[1..]
    }

    pub fn c_name(&self, precision: Precision) -> String {
        let (letter, stem) = (precision.letter, self.stem());
        match (self.name, self.target) {
            (_, Target::Extreme(_)) => format!("CLBlasti{letter}{stem}"),
            ("Nrm2" | "Asum" | "Sum", _) => format!("CLBlast{}{stem}", precision.real_and_complex_letters()),
            _ => format!("CLBlast{letter}{stem}"),
        }
    }

    pub fn target_name(&self, precision: Precision) -> String {
        match (self.name, self.target) {
            (_, Target::Extreme(_)) => format!("clblasi{}extreme", precision.letter),
            ("Sum", _) => format!("clblas{}sum", precision.letter),
            _ => self.c_name(precision).replacen("CLBlast", "clblas", 1),
        }
    }

    const fn with_scratch(self) -> Self {
        Self { target: Target::WithScratch, ..self }
    }

    const fn finding(self, extreme: &'static str) -> Self {
        Self { target: Target::Extreme(extreme), ..self }
    }
}

const fn routine(
    name: &'static str,
    letters: &'static str,
    parameters: &'static [&'static [Parameter]],
    summary: &'static str,
) -> Routine {
    Routine { name, letters, parameters, summary, target: Target::Namesake }
}

const LAYOUT: Parameter = Flag("Layout", "layout");
const SIDE: Parameter = Flag("Side", "side");
const TRIANGLE: Parameter = Flag("Triangle", "triangle");
const TRANSPOSE_A: Parameter = Flag("Transpose", "a_transpose");
const DIAGONAL: Parameter = Flag("Diagonal", "diagonal");
const M: Parameter = Size("m");
const N: Parameter = Size("n");
const K: Parameter = Size("k");
const BANDWIDTH: Parameter = Count("k");
const ALPHA: Parameter = Scalar("alpha");
const BETA: Parameter = Scalar("beta");
const REAL_ALPHA: Parameter = RealScalar("alpha");
const REAL_BETA: Parameter = RealScalar("beta");
const X: Parameter = Vector("x");
const Y: Parameter = Vector("y");
const A: Parameter = Matrix("a");
const B: Parameter = Matrix("b");
const C: Parameter = Matrix("c");
const AP: Parameter = Place("ap");

const SELF_ADJOINT: &[Parameter] = &[LAYOUT, TRIANGLE, N];
const TRIANGULAR: &[Parameter] = &[LAYOUT, TRIANGLE, TRANSPOSE_A, DIAGONAL, N];
const TRIANGULAR_TIMES_B: &[Parameter] = &[LAYOUT, SIDE, TRIANGLE, TRANSPOSE_A, DIAGONAL, M, N, ALPHA, A, B];
const MIRRORED_PRODUCT: &[Parameter] = &[LAYOUT, SIDE, TRIANGLE, M, N, ALPHA, A, B, BETA, C];
const PRODUCT: &[Parameter] = &[LAYOUT, TRANSPOSE_A, Flag("Transpose", "b_transpose"), M, N, K];
#[rustfmt::skip]
const WINDOWS: &[Parameter] = &[
    Flag("KernelMode", "kernel_mode"), Size("channels"), Size("height"), Size("width"),
    Size("kernel_h"), Size("kernel_w"), Count("pad_h"), Count("pad_w"),
    Size("stride_h"), Size("stride_w"), Size("dilation_h"), Size("dilation_w"),
];

#[rustfmt::skip]
pub const ROUTINES: &[Routine] = &[
    routine("Rotg", "SD", &[&[Place("sa"), Place("sb"), Place("sc"), Place("ss")]],
        "Finds the rotation (sc, ss) that turns (sa, sb) into (r, 0). sa becomes r."),
    routine("Rotmg", "SD", &[&[Place("sd1"), Place("sd2"), Place("sx1"), Place("sy1"), Place("sparam")]],
        "Finds the modified rotation that zeroes sy1, and stores its five numbers in sparam."),
    routine("Rot", "SD", &[&[N, X, Y, Scalar("cos"), Scalar("sin")]],
        "(x, y) = (cos x + sin y, cos y - sin x)"),
    routine("Rotm", "SD", &[&[N, X, Y, Place("sparam")]], "Applies the modified rotation sparam to x and y."),
    routine("Swap", "SDCZH", &[&[N, X, Y]], "Exchanges x and y."),
    routine("Scal", "SDCZH", &[&[N, ALPHA, X]], "x = alpha x"),
    routine("Copy", "SDCZH", &[&[N, X, Y]], "y = x"),
    routine("Axpy", "SDCZH", &[&[N, ALPHA, X, Y]], "y = alpha x + y"),
    routine("Dot", "SDH", &[&[N, Element("dot"), X, Y]], "dot = x^T y").with_scratch(),
    routine("Dotu", "CZ", &[&[N, Element("dot"), X, Y]], "dot = x^T y").with_scratch(),
    routine("Dotc", "CZ", &[&[N, Element("dot"), X, Y]], "dot = x^H y").with_scratch(),
    routine("Nrm2", "SDCZH", &[&[N, RealPart("nrm2"), X]],
        "The Euclidean norm of x. It goes into the real part of an element of x's type.").with_scratch(),
    routine("Asum", "SDCZH", &[&[N, RealPart("asum"), X]],
        "The sum of |re| + |im| over x. It goes into the real part of an element of x's type.").with_scratch(),
    routine("Sum", "SDCZH", &[&[N, Element("sum"), X]], "The sum of the elements of x."),
    routine("Amax", "SDCZH", &[&[N, Index("imax"), X]],
        "The index, a cl_uint from 0, of the first element with the largest |re| + |im|.").finding("LARGEST_MAGNITUDE"),
    routine("Amin", "SDCZH", &[&[N, Index("imin"), X]],
        "The index, a cl_uint from 0, of the first element with the smallest |re| + |im|.").finding("SMALLEST_MAGNITUDE"),
    routine("Max", "SDCZH", &[&[N, Index("imax"), X]],
        "As amax, but real numbers are compared with their signs.").finding("LARGEST"),
    routine("Min", "SDCZH", &[&[N, Index("imin"), X]],
        "As amin, but real numbers are compared with their signs.").finding("SMALLEST"),

    routine("Gemv", "SDCZH", &[&[LAYOUT, TRANSPOSE_A, M, N, ALPHA, A, X, BETA, Y]],
        "y = alpha op(A) x + beta y, where A is m x n."),
    routine("Gbmv", "SDCZH", &[&[LAYOUT, TRANSPOSE_A, M, N, Count("kl"), Count("ku"), ALPHA, A, X, BETA, Y]],
        "As gemv, for a band of kl diagonals below the main one and ku above it."),
    routine("Hemv", "CZ", &[SELF_ADJOINT, &[ALPHA, A, X, BETA, Y]], "y = alpha A x + beta y, where A is Hermitian."),
    routine("Hbmv", "CZ", &[SELF_ADJOINT, &[BANDWIDTH, ALPHA, A, X, BETA, Y]], "As hemv, in band storage."),
    routine("Hpmv", "CZ", &[SELF_ADJOINT, &[ALPHA, AP, X, BETA, Y]], "As hemv, in packed storage."),
    routine("Symv", "SDH", &[SELF_ADJOINT, &[ALPHA, A, X, BETA, Y]], "y = alpha A x + beta y, where A is symmetric."),
    routine("Sbmv", "SDH", &[SELF_ADJOINT, &[BANDWIDTH, ALPHA, A, X, BETA, Y]], "As symv, in band storage."),
    routine("Spmv", "SDH", &[SELF_ADJOINT, &[ALPHA, AP, X, BETA, Y]], "As symv, in packed storage."),
    routine("Trmv", "SDCZH", &[TRIANGULAR, &[A, X]], "x = op(A) x, where A is triangular.").with_scratch(),
    routine("Tbmv", "SDCZH", &[TRIANGULAR, &[BANDWIDTH, A, X]], "As trmv, in band storage.").with_scratch(),
    routine("Tpmv", "SDCZH", &[TRIANGULAR, &[AP, X]], "As trmv, in packed storage.").with_scratch(),
    routine("Trsv", "SDCZ", &[TRIANGULAR, &[A, X]], "Replaces x with the z of op(A) z = x, where A is triangular."),
    routine("Tbsv", "SDCZ", &[TRIANGULAR, &[BANDWIDTH, A, X]], "As trsv, in band storage."),
    routine("Tpsv", "SDCZ", &[TRIANGULAR, &[AP, X]], "As trsv, in packed storage."),
    routine("Ger", "SDH", &[&[LAYOUT, M, N, ALPHA, X, Y, A]], "A = alpha x y^T + A, where A is m x n."),
    routine("Geru", "CZ", &[&[LAYOUT, M, N, ALPHA, X, Y, A]], "A = alpha x y^T + A, where A is m x n."),
    routine("Gerc", "CZ", &[&[LAYOUT, M, N, ALPHA, X, Y, A]], "A = alpha x y^H + A, where A is m x n."),
    routine("Her", "CZ", &[SELF_ADJOINT, &[REAL_ALPHA, X, A]], "A = alpha x x^H + A, where A is Hermitian."),
    routine("Hpr", "CZ", &[SELF_ADJOINT, &[REAL_ALPHA, X, AP]], "As her, in packed storage."),
    routine("Her2", "CZ", &[SELF_ADJOINT, &[ALPHA, X, Y, A]],
        "A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian."),
    routine("Hpr2", "CZ", &[SELF_ADJOINT, &[ALPHA, X, Y, AP]], "As her2, in packed storage."),
    routine("Syr", "SDH", &[SELF_ADJOINT, &[ALPHA, X, A]], "A = alpha x x^T + A, where A is symmetric."),
    routine("Spr", "SDH", &[SELF_ADJOINT, &[ALPHA, X, AP]], "As syr, in packed storage."),
    routine("Syr2", "SDH", &[SELF_ADJOINT, &[ALPHA, X, Y, A]],
        "A = alpha x y^T + alpha y x^T + A, where A is symmetric."),
    routine("Spr2", "SDH", &[SELF_ADJOINT, &[ALPHA, X, Y, AP]], "As syr2, in packed storage."),

    routine("Gemm", "SDCZH", &[PRODUCT, &[ALPHA, A, B, BETA, C]],
        "C = alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is k x n."),
    routine("Symm", "SDCZH", &[MIRRORED_PRODUCT],
        "C = alpha A B + beta C, or on the right alpha B A + beta C. A is symmetric, and C is m x n."),
    routine("Hemm", "CZ", &[MIRRORED_PRODUCT], "As symm, where A is Hermitian."),
    routine("Syrk", "SDCZH", &[&[LAYOUT, TRIANGLE, Adjoint("a_transpose", "SymmetricTranspose"), N, K, ALPHA, A, BETA, C]],
        "C = alpha op(A) op(A)^T + beta C on one triangle, where op(A) is n x k."),
    routine("Herk", "CZ",
        &[&[LAYOUT, TRIANGLE, Adjoint("a_transpose", "HermitianTranspose"), N, K, REAL_ALPHA, A, REAL_BETA, C]],
        "C = alpha op(A) op(A)^H + beta C on one triangle, where op(A) is n x k."),
    routine("Syr2k", "SDCZH",
        &[&[LAYOUT, TRIANGLE, Adjoint("ab_transpose", "SymmetricTranspose"), N, K, ALPHA, A, B, BETA, C]],
        "C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C on one triangle."),
    routine("Her2k", "CZ",
        &[&[LAYOUT, TRIANGLE, Adjoint("ab_transpose", "HermitianTranspose"), N, K, ALPHA, A, B, REAL_BETA, C]],
        "C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C on one triangle."),
    routine("Trmm", "SDCZH", &[TRIANGULAR_TIMES_B],
        "B = alpha op(A) B, or on the right alpha B op(A). A is triangular, and B is m x n."),
    routine("Trsm", "SDCZ", &[TRIANGULAR_TIMES_B],
        "Replaces B with the X of op(A) X = alpha B, or on the right X op(A) = alpha B."),

    routine("Had", "SDCZH", &[&[N, ALPHA, X, Y, BETA, Vector("z")]], "z = alpha x y + beta z, element by element."),
    routine("Omatcopy", "SDCZH", &[&[LAYOUT, TRANSPOSE_A, M, N, ALPHA, A, B]], "B = alpha op(A), where A is m x n."),
    routine("Im2col", "SDCZH", &[WINDOWS, &[Place("im"), Place("col")]],
        "Copies each window of im[channels][height][width] into col[channels][kernel_h][kernel_w][rows][columns]."),
    routine("Col2im", "SDCZH", &[WINDOWS, &[Place("col"), Place("im")]],
        "Adds each element of col to the element of im from which im2col would take it."),
    routine("Convgemm", "SDH", &[WINDOWS, &[Size("num_kernels"), BatchCount, Place("im"), Place("kernel"), Place("result")]],
        "result[batch_count][num_kernels][rows][columns] is each image under each kernel[channels][kernel_h][kernel_w]."),
    routine("AxpyBatched", "SDCZH", &[&[N, Scalars("alphas"), Vectors("x"), Vectors("y"), BatchCount]],
        "Many of axpy. The arrays of scalars and offsets are on the host."),
    routine("GemmBatched", "SDCZH",
        &[PRODUCT, &[Scalars("alphas"), Matrices("a"), Matrices("b"), Scalars("betas"), Matrices("c"), BatchCount]],
        "Many of gemm. The arrays of scalars and offsets are on the host."),
    routine("GemmStridedBatched", "SDCZH",
        &[PRODUCT, &[ALPHA, StridedMatrices("a"), StridedMatrices("b"), BETA, StridedMatrices("c"), BatchCount]],
        "Many of gemm, on matrices that are evenly spaced."),
];
