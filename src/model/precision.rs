/// The type of a routine's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Precision {
    Single,
    Double,
    ComplexSingle,
    ComplexDouble,
    /// Stored in 16 bits, computed in single precision.
    Half,
}

impl Precision {
    pub const ALL: [Self; 5] =
        [Self::Single, Self::Double, Self::ComplexSingle, Self::ComplexDouble, Self::Half];

    /// The letter that BLAS puts before a routine's name.
    pub fn letter(self) -> char {
        match self {
            Self::Single => 's',
            Self::Double => 'd',
            Self::ComplexSingle => 'c',
            Self::ComplexDouble => 'z',
            Self::Half => 'h',
        }
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::ComplexSingle | Self::ComplexDouble)
    }

    pub fn is_double(self) -> bool {
        matches!(self, Self::Double | Self::ComplexDouble)
    }

    /// That of an element's real part.
    pub fn real(self) -> Self {
        match self {
            Self::ComplexSingle => Self::Single,
            Self::ComplexDouble => Self::Double,
            real => real,
        }
    }

    /// Real numbers in one element.
    pub fn parts(self) -> usize {
        if self.is_complex() { 2 } else { 1 }
    }

    /// Bytes in a real number as kernels compute with it.
    pub fn real_bytes(self) -> usize {
        if self.is_double() { 8 } else { 4 }
    }

    /// Bytes in an element as kernels compute with it.
    pub fn value_bytes(self) -> usize {
        self.real_bytes() * self.parts()
    }

    /// Bytes in an element as it lies in the caller's buffer.
    pub fn element_bytes(self) -> usize {
        if self == Self::Half { 2 } else { self.value_bytes() }
    }
}
