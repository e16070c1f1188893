//! The five precisions, as each language spells their elements.

#[derive(Clone, Copy, PartialEq)]
pub struct Precision {
    pub letter: char,
    /// The letter of the real and imaginary parts.
    real: char,
    pub c: &'static str,
    pub cxx: &'static str,
    pub rust: &'static str,
}

const ALL: [Precision; 5] = [
    Precision { letter: 'S', real: 'S', c: "float", cxx: "float", rust: "f32" },
    Precision { letter: 'D', real: 'D', c: "double", cxx: "double", rust: "f64" },
    Precision { letter: 'C', real: 'S', c: "cl_float2", cxx: "std::complex<float>", rust: "Float2" },
    Precision { letter: 'Z', real: 'D', c: "cl_double2", cxx: "std::complex<double>", rust: "Double2" },
    Precision { letter: 'H', real: 'H', c: "cl_half", cxx: "cl_half", rust: "u16" },
];

impl Precision {
    pub fn of(letter: char) -> Self {
        ALL.into_iter().find(|precision| precision.letter == letter).expect("a letter of SDCZH")
    }

    pub fn real(self) -> Self {
        Self::of(self.real)
    }

    pub fn is_complex(self) -> bool {
        self.real != self.letter
    }

    pub fn is_double(self) -> bool {
        self.real == 'D'
    }

    /// As in Snrm2 and Scnrm2.
    pub fn real_and_complex_letters(self) -> String {
        match self.is_complex() {
            true => format!("{}{}", self.real, self.letter.to_ascii_lowercase()),
            false => self.letter.into(),
        }
    }
}
