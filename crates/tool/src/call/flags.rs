//! The flags of BLAS routines: their words on the command line and their numbers in each library.

/// One flag value as each kind of library numbers it.
#[derive(Clone, Copy)]
pub struct Codes {
    pub clblas: i32,
    /// CLBlast uses these too.
    pub cblas: i32,
    pub cublas: i32,
}

/// Declares an enum whose values are written as words. The first value is the default.
macro_rules! worded {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $value:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$note])* $value,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$value),+];

            pub fn word(self) -> &'static str {
                [$($word),+][self as usize]
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }
    };
}
pub(super) use worded;

macro_rules! flag {
    ($name:ident { $($value:ident = $word:literal $codes:expr,)+ }) => {
        worded!($name { $($value = $word,)+ });

        impl $name {
            pub fn from_word(word: &str) -> Option<Self> {
                crate::typed::choose(word, Self::ALL, Self::word).ok()
            }

            pub fn codes(self) -> Codes {
                let [clblas, cblas, cublas] = [$($codes),+][self as usize];
                Codes { clblas, cblas, cublas }
            }
        }
    };
}

/// The library has no such flag.
const NONE: i32 = -1;

flag!(Order {
    Column = "col" [1, 102, NONE],
    Row = "row" [0, 101, NONE],
});

flag!(Transpose {
    No = "N" [0, 111, 0],
    Yes = "T" [1, 112, 1],
    Adjoint = "C" [2, 113, 2],
    Conjugate = "R" [3, 114, NONE],
});

flag!(Uplo {
    Lower = "lower" [1, 122, 0],
    Upper = "upper" [0, 121, 1],
});

flag!(Diag {
    NonUnit = "nonunit" [1, 131, 0],
    Unit = "unit" [0, 132, 1],
});

flag!(Side {
    Left = "left" [0, 141, 0],
    Right = "right" [1, 142, 1],
});

flag!(Mode {
    Correlation = "correlation" [0, 151, NONE],
    Convolution = "convolution" [1, 152, NONE],
});

worded!(
    /// Which eigenvectors or singular vectors are wanted.
    Job {
        Thin = "thin",
        None = "none",
        All = "all",
    }
);

impl Job {
    pub fn codes(self) -> Codes {
        Codes { clblas: [1, 0, 2][self as usize], cblas: NONE, cublas: NONE }
    }

    /// How many vectors of this length it asks for, of a matrix with so many singular values.
    pub fn count(self, length: usize, values: usize) -> usize {
        match self {
            Self::None => 0,
            Self::Thin => values,
            Self::All => length,
        }
    }
}

impl Transpose {
    pub fn transposes(self) -> bool {
        matches!(self, Self::Yes | Self::Adjoint)
    }

    pub fn conjugates(self) -> bool {
        matches!(self, Self::Adjoint | Self::Conjugate)
    }

    /// The rows and columns of A, if op(A) has these; or the other way round.
    pub fn shape(self, rows: usize, columns: usize) -> (usize, usize) {
        if self.transposes() { (columns, rows) } else { (rows, columns) }
    }
}
