//! Calling a C function whose signature is put together at run time. That lets one description of a
//! routine serve every library.

use std::ffi::c_void;

use clBLAS::model::Precision;
use libffi::middle::{Arg, Cif, CodePtr, Ret, Type};
use num_complex::Complex64;

use crate::array::Array;

/// Room for any argument or result, aligned for all of them.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
struct Slot([u8; 16]);

fn slots(bytes: &[u8]) -> Vec<Slot> {
    let slot = |chunk: &[u8]| {
        let mut slot = Slot::default();
        slot.0[..chunk.len()].copy_from_slice(chunk);
        slot
    };
    bytes.chunks(size_of::<Slot>()).map(slot).collect()
}

#[derive(Default)]
pub struct Arguments {
    types: Vec<Type>,
    values: Vec<Slot>,
    /// What the pointers among the values point to.
    pointees: Vec<Vec<Slot>>,
}

impl Arguments {
    fn push(&mut self, kind: Type, bytes: &[u8]) {
        self.types.push(kind);
        self.values.extend(slots(bytes));
    }

    pub fn int(&mut self, value: i32) {
        self.push(Type::i32(), &value.to_ne_bytes());
    }

    pub fn long_long(&mut self, value: i64) {
        self.push(Type::i64(), &value.to_ne_bytes());
    }

    /// A `size_t`, a handle or an address.
    pub fn word(&mut self, value: usize) {
        self.push(Type::usize(), &value.to_ne_bytes());
    }

    pub fn scalar(&mut self, value: Complex64, precision: Precision) {
        let real = || if precision.is_double() { Type::f64() } else { Type::f32() };
        let kind = match precision {
            Precision::Half => Type::u16(),
            _ if precision.is_complex() => Type::structure([real(), real()]),
            _ => real(),
        };
        self.push(kind, &Array::filled(precision, 1, value).bytes);
    }

    /// A pointer to a copy of `bytes`.
    pub fn pointer_to(&mut self, bytes: &[u8]) {
        let pointee = slots(bytes);
        self.word(pointee.as_ptr() as usize);
        self.pointees.push(pointee);
    }
}

pub struct Invocation {
    interface: Cif,
    function: CodePtr,
    arguments: Arguments,
}

impl Invocation {
    pub fn new(function: *const c_void, arguments: Arguments, result: Type) -> Self {
        Self {
            interface: Cif::new(arguments.types.clone(), result),
            function: CodePtr::from_ptr(function),
            arguments,
        }
    }

    /// Returns the result's bytes; an integer is widened to a word.
    ///
    /// # Safety
    /// The arguments and the result's type are what the function declares, and are valid for it.
    pub unsafe fn call(&self) -> [u8; 16] {
        let arguments: Vec<_> = self.arguments.values.iter().map(Arg::new).collect();
        let mut result = Slot::default();
        // SAFETY: the caller vouches for the signature, and a slot holds any result.
        unsafe { self.interface.call_return_into(self.function, &arguments, Ret::new(&mut result)) };
        result.0
    }
}
