//! The kinds of parameter, and the C arguments that each stands for.

use crate::precision::Precision;

type Name = &'static str;

#[derive(Clone, Copy, PartialEq)]
pub enum Parameter {
    /// The enum, and the name.
    Flag(Name, Name),
    /// The transposition of syrk or herk, and the type in `src/flags.rs` that reads it.
    Adjoint(Name, Name),
    /// At least 1.
    Size(Name),
    /// May be 0.
    Count(Name),
    BatchCount,
    Scalar(Name),
    RealScalar(Name),
    /// A host array with a scalar for each member of a batch.
    Scalars(Name),
    /// A buffer and an offset.
    Place(Name),
    Vector(Name),
    Matrix(Name),
    /// With a host array of offsets.
    Vectors(Name),
    Matrices(Name),
    StridedMatrices(Name),
    /// The place of one element.
    Element(Name),
    /// The place of one element, of which only the real part is written.
    RealPart(Name),
    /// The place of one `cl_uint`.
    Index(Name),
}

/// The type of one C argument.
#[derive(Clone)]
pub enum Type {
    Enum {
        name: Name,
        rust: Name,
    },
    /// A `size_t`, with the type in `src` that checks it.
    Size(String),
    Buffer,
    Offsets,
    Scalar,
    RealScalar,
    Scalars,
}

impl Parameter {
    /// The name and type of each argument.
    pub fn arguments(self, precision: Precision) -> Vec<(String, Type)> {
        let size = |rust: &str| Type::Size(rust.into());
        let one = |name: Name, kind| vec![(name.to_owned(), kind)];
        let operand = |name: Name, rest: &[(Name, Type)]| {
            let all = [("buffer", Type::Buffer)].into_iter().chain(rest.iter().cloned());
            all.map(|(suffix, kind)| (format!("{name}_{suffix}"), kind)).collect()
        };
        let increment =
            |name: Name| ("inc", size(&format!("Increment<BAD_INCREMENT_{}>", name.to_uppercase())));
        let (offset, offsets, ld) =
            (("offset", size("usize")), ("offsets", Type::Offsets), ("ld", size("usize")));
        match self {
            Self::Flag(kind, name) => one(name, Type::Enum { name: kind, rust: kind }),
            Self::Adjoint(name, rust) => one(name, Type::Enum { name: "Transpose", rust }),
            Self::Size(name) => one(name, size("Size")),
            Self::Count(name) => one(name, size("usize")),
            Self::BatchCount => one("batch_count", size("BatchCount")),
            Self::Scalar(name) => one(name, Type::Scalar),
            Self::RealScalar(name) => one(name, Type::RealScalar),
            Self::Scalars(name) => one(name, Type::Scalars),
            Self::RealPart(name) if precision.is_complex() => {
                operand(name, &[("offset", size("ComplexOffset"))])
            }
            Self::Place(name) | Self::Element(name) | Self::RealPart(name) | Self::Index(name) => {
                operand(name, &[offset])
            }
            Self::Vector(name) => operand(name, &[offset, increment(name)]),
            Self::Matrix(name) => operand(name, &[offset, ld]),
            Self::Vectors(name) => operand(name, &[offsets, increment(name)]),
            Self::Matrices(name) => operand(name, &[offsets, ld]),
            // Only inputs may be shared.
            Self::StridedMatrices("c") => operand("c", &[offset, ld, ("stride", size("Size"))]),
            Self::StridedMatrices(name) => operand(name, &[offset, ld, ("stride", size("usize"))]),
        }
    }

    /// For the place of a result: its name, and the Rust type of what it holds.
    pub fn result(self, precision: Precision) -> Option<(Name, Name)> {
        match self {
            Self::Element(name) | Self::RealPart(name) => Some((name, precision.rust)),
            Self::Index(name) => Some((name, "u32")),
            _ => None,
        }
    }
}
