use super::Family;
use super::flags::worded;

worded!(
    /// What the operands of a call hold. Unless it says otherwise, a kind describes the first operand.
    Data {
        /// All operands in (-1, 1).
        Uniform = "uniform",
        /// All operands in {-2, -1, 1, 2}, so that sums are exact and maxima tie.
        Integers = "integers",
        /// A product of integers, as large as can be with magnitudes that add up to under 2^24.
        LargeIntegers = "large-integers",
        /// All operands in (0, 1).
        Positive = "positive",
        /// All operands with exponents from -20 to 20.
        Wide = "wide",
        /// A product whose terms cancel in pairs, all but their last bits.
        Cancelling = "cancelling",
        /// A product with two large neighbouring terms that cancel, on the two sides of a multiple of 16 in k.
        CancellingPeaks = "cancelling-peaks",
        /// A product whose second factor is the identity.
        Identity = "identity",
        /// This and those up to `Faint` are patterns in a product's factors, which `check/patterns.rs` makes.
        Normal = "normal",
        HalfZero = "half-zero",
        Sparse = "sparse",
        Banded = "banded",
        BlockDiagonal = "block-diagonal",
        Triangular = "triangular",
        Diagonal = "diagonal",
        NearlyDiagonal = "nearly-diagonal",
        Graded = "graded",
        Disjoint = "disjoint",
        Rescaled = "rescaled",
        ScaledLines = "scaled-lines",
        HeavyTails = "heavy-tails",
        Spiked = "spiked",
        Dented = "dented",
        LatePeaks = "late-peaks",
        Periodic = "periodic",
        MostlyPeriodic = "mostly-periodic",
        LoneTerms = "lone-terms",
        SparsePeaks = "sparse-peaks",
        DominantDiagonal = "dominant-diagonal",
        SparseIntegers = "sparse-integers",
        PeakedIntegers = "peaked-integers",
        Faint = "faint",
        /// This and those up to `Hollow` are patterns that aim at fixed-point arithmetic, which `check/attacks.rs` makes.
        Parallel = "parallel",
        DenseIntegers = "dense-integers",
        Terraced = "terraced",
        OddLine = "odd-line",
        ComplexStep = "complex-step",
        FarApart = "far-apart",
        Rotated = "rotated",
        Hollow = "hollow",
        /// All operands 1.
        Ones = "ones",
        Zeros = "zeros",
        /// Large enough for a square to overflow. Other inputs are scaled the other way.
        Huge = "huge",
        /// Small enough for a square to underflow. Other inputs are scaled the other way.
        Tiny = "tiny",
        /// Below the normal range. Other inputs are scaled the other way.
        Subnormal = "subnormal",
        /// Huge, ordinary and tiny values side by side.
        Mixed = "mixed",
        /// A few elements of the largest finite magnitude.
        Largest = "largest",
        /// A few equal elements that stand above the rest.
        Peaks = "peaks",
        /// A few infinities.
        Infinite = "inf",
        /// A few NaNs, one of them in first place.
        NaN = "nan",
        /// For a matrix times x or B, and its solve: a few infinities in that, and in B a NaN.
        Overflowed = "overflowed",
        /// For solves: a factor of the LU decomposition of a random matrix.
        Lu = "lu",
        IllLu = "ill-lu",
        /// For solves: the Cholesky factor of a covariance matrix.
        Cholesky = "cholesky",
        IllCholesky = "ill-cholesky",
        /// This and those that follow are for the solvers alone, and `check/solvers/hard.rs` makes them.
        Ill = "ill",
        HalfIll = "half-ill",
        Singular = "singular",
        Indefinite = "indefinite",
        RankDeficient = "rank-deficient",
        Clustered = "clustered",
        Repeated = "repeated",
        Glued = "glued",
    }
);

impl Data {
    pub const PATTERNS: &[Self] =
        Self::ALL.split_at(Self::Faint as usize + 1).0.split_at(Self::Normal as usize).1;
    pub const ATTACKS: &[Self] =
        Self::ALL.split_at(Self::Hollow as usize + 1).0.split_at(Self::Parallel as usize).1;
    pub const FACTORS: [Self; 4] = [Self::Lu, Self::IllLu, Self::Cholesky, Self::IllCholesky];

    /// The kinds that a routine takes.
    #[rustfmt::skip]
    pub fn of(family: Family) -> &'static [Self] {
        use {Data::*, Family::*};
        match family {
            Potrf | Posv => &[Uniform, Diagonal, Graded, HalfIll, Ill, Huge, Tiny, Singular, Indefinite, NaN, Infinite],
            Getrf | Geqrf => &[
                Uniform, Positive, Integers, Ones, Zeros, Diagonal, Triangular, Graded, HalfIll, Ill, Huge, Tiny, Singular,
                RankDeficient, NaN, Infinite,
            ],
            Gesv | Gels => &[Uniform, Zeros, Diagonal, Graded, HalfIll, Ill, Huge, Tiny, Singular, NaN, Infinite],
            Potrs => &[Uniform, Cholesky, IllCholesky, Ill, Huge, Tiny, NaN],
            Potri => &[Uniform, Diagonal, Cholesky, IllCholesky, HalfIll, Ill, Huge, Tiny, Singular, NaN],
            Getrs => &[Uniform, Lu, IllLu, Ill, Huge, Tiny, NaN],
            Getri => &[Uniform, Diagonal, Lu, IllLu, HalfIll, Ill, Huge, Tiny, Singular, NaN],
            Trtri => &[Uniform, Diagonal, Lu, IllLu, Cholesky, IllCholesky, HalfIll, Ill, Huge, Tiny, Singular, NaN],
            Laswp | Orgqr | Ormqr => &[Uniform],
            Syevd | Gesvd | Gelsd => &[
                Uniform, Ones, Zeros, Identity, Diagonal, Graded, Ill, Huge, Tiny, RankDeficient, Clustered, Repeated,
                Glued, NaN, Infinite,
            ],
            _ => Self::ALL.split_at(Ill as usize).0,
        }
    }
}
