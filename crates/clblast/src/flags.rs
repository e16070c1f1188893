//! CLBlast's enums, as integers, so that a wild value is an error and not undefined behaviour.

use std::ffi::c_int;

use crate::argument::Argument;
use crate::status::{BAD_VALUE, Result, refuse};

/// Each pair is CLBlast's value and clBLAS's.
macro_rules! flags {
    ($($(#[$doc:meta])* $type:ident { $($theirs:literal => $ours:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $type(c_int);

        impl Argument for $type {
            type Translated = c_int;

            fn translate(self, name: &str) -> Result<c_int> {
                match self.0 {
                    $($theirs => Ok($ours),)*
                    wild => refuse!(BAD_VALUE, "{name} is {wild}, and must be one of {:?}", [$($theirs),*]),
                }
            }
        }
    )*};
}

flags! {
    Layout { 101 => 0, 102 => 1 }
    Transpose { 111 => 0, 112 => 1, 113 => 2 }
    /// In syrk and syr2k, CLBlast takes either kind of transposition for the plain one.
    SymmetricTranspose { 111 => 0, 112 => 1, 113 => 1 }
    /// In herk and her2k, it takes either for the conjugate one.
    HermitianTranspose { 111 => 0, 112 => 2, 113 => 2 }
    Triangle { 121 => 0, 122 => 1 }
    /// CLBlast has the non-unit diagonal first, and clBLAS the unit one.
    Diagonal { 131 => 1, 132 => 0 }
    Side { 141 => 0, 142 => 1 }
    KernelMode { 151 => 0, 152 => 1 }
}
