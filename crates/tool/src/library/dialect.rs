//! How each kind of library spells a call: the symbol, and the arguments for each parameter.

use anyhow::Result;
use clBLAS::model::Precision;
use libffi::middle::Type;

use super::foreign::Arguments;
use super::lapack;
use crate::array::Array;
use crate::call::{
    Access, Batching, Call, Codes, Family, Operand, Order, Parameter, RESULT, Storage, Transpose,
};

const CUDA_R_16F: i32 = 2;
const CUBLAS_COMPUTE_32F: i32 = 68;
const CUBLAS_GEMM_DEFAULT: i32 = -1;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Clblas,
    Clblast,
    /// With Fortran's LAPACK beside it.
    Cblas,
    Cublas,
    Cusolver,
}

impl Dialect {
    pub fn uses_opencl(self) -> bool {
        matches!(self, Self::Clblas | Self::Clblast)
    }

    /// The index by which iamax names the first element.
    pub fn first_index(self) -> u32 {
        matches!(self, Self::Clblas | Self::Cublas).into()
    }

    /// The function that would take `call`, or None if the dialect has no way to say it.
    pub fn symbol(self, call: &Call) -> Option<String> {
        let stem = call.function.stem();
        let is_batched = call.routine.batching != Batching::None;
        let beyond_cublas = call.order == Order::Row
            || call.trans_a == Transpose::Conjugate
            || call.routine.batching == Batching::Listed;
        match self {
            Self::Clblas => Some(call.function.symbol.into()),
            Self::Cusolver => lapack::symbol(self, call),
            _ if lapack::spells(self, call) => lapack::symbol(self, call),
            // Each peer passes the operands of these in a way of its own.
            _ if matches!(call.family(), Family::Rotg | Family::Rotmg | Family::Rotm) => None,
            Self::Clblast if is_beyond_clblast(call) => None,
            Self::Clblast if call.family() == Family::Sum => {
                Some(format!("CLBlast{}", stem.replace('C', "Sc").replace('Z', "Dz")))
            }
            Self::Clblast => Some(format!("CLBlast{stem}")),
            // Where the others have a function of such a name, it is not quite the same.
            _ if matches!(call.family(), Family::Sum | Family::Imax | Family::Imin) => None,
            Self::Cblas if is_batched || call.precision() == Precision::Half => None,
            Self::Cblas if is_complex_dot(call) => Some(format!("cblas_{}_sub", call.function.name())),
            Self::Cblas => Some(format!("cblas_{}", call.function.name())),
            Self::Cublas if beyond_cublas => None,
            Self::Cublas if call.precision() == Precision::Half => {
                (call.family() == Family::Gemm).then(|| format!("cublasG{}Ex", &stem["Hg".len()..]))
            }
            Self::Cublas if is_batched => Some(format!("cublas{stem}")),
            Self::Cublas if call.family().finds_index() => {
                Some(format!("cublasI{}_v2", &call.function.name()[1..]))
            }
            Self::Cublas => Some(format!("cublas{stem}_v2")),
        }
    }

    /// Whether the function returns a reduction's result in place of storing it.
    pub fn returns_result(self, call: &Call) -> bool {
        self == Self::Cblas && call.routine.takes(Parameter::Operand(RESULT)) && !is_complex_dot(call)
    }

    pub fn result_type(self, call: &Call) -> Type {
        match self {
            Self::Cblas if !self.returns_result(call) => Type::void(),
            Self::Cblas if call.family().finds_index() => Type::usize(),
            Self::Cblas if call.precision().is_double() => Type::f64(),
            Self::Cblas => Type::f32(),
            _ => Type::i32(),
        }
    }

    /// `handle` is the queue or the cuBLAS handle. `operands` come with the handles of their buffers.
    pub fn arguments(self, call: &Call, handle: usize, operands: &[(&Operand, usize)]) -> Result<Arguments> {
        let mut speller = Speller { dialect: self, call, arguments: Arguments::default() };
        let operand = |name| operands.iter().find(|(operand, _)| operand.name == name).copied();
        if self == Self::Cublas {
            speller.arguments.word(handle);
        }
        for &parameter in call.routine.signature {
            match parameter {
                Parameter::Order if self == Self::Cublas => {}
                Parameter::Order => speller.flag(call.order.codes()),
                Parameter::Side => speller.flag(call.side.codes()),
                Parameter::Uplo => speller.flag(call.uplo.codes()),
                Parameter::TransA => speller.flag(call.trans_a.codes()),
                Parameter::TransB => speller.flag(call.trans_b.codes()),
                Parameter::Diag => speller.flag(call.diag.codes()),
                Parameter::Mode => speller.flag(call.mode.codes()),
                Parameter::Job(index) => speller.flag(call.jobs[index].codes()),
                Parameter::Window => {
                    call.window.pairs().as_flattened().iter().try_for_each(|&size| speller.size(size))?
                }
                Parameter::Size(index) => speller.size(call.sizes[index])?,
                Parameter::BatchCount => speller.size(call.batch_count)?,
                Parameter::Alpha => speller.scalar(0),
                Parameter::Beta => speller.scalar(1),
                Parameter::Operand(RESULT) if !self.uses_opencl() => {}
                Parameter::Operand(name) => speller.operand(operand(name))?,
            }
        }
        match self {
            Self::Clblas => {
                speller.arguments.int(1);
                speller.arguments.pointer_to(&handle.to_ne_bytes());
                speller.arguments.int(0);
                speller.arguments.word(0);
                speller.arguments.word(0);
            }
            Self::Clblast => {
                speller.arguments.pointer_to(&handle.to_ne_bytes());
                speller.arguments.word(0);
            }
            Self::Cblas if self.returns_result(call) => {}
            // cuBLAS's trmm has an output of its own, which may be B.
            Self::Cublas if call.family() == Family::Trmm => speller.operand(operand('b'))?,
            Self::Cublas if call.precision() == Precision::Half => {
                speller.arguments.int(CUBLAS_COMPUTE_32F);
                speller.arguments.int(CUBLAS_GEMM_DEFAULT);
            }
            Self::Cblas | Self::Cublas | Self::Cusolver => speller.operand(operand(RESULT))?,
        }
        Ok(speller.arguments)
    }
}

/// CLBlast counts the offset of a real result in elements of the routine's own type.
fn offset_unit(call: &Call, operand: &Operand) -> usize {
    let is_real_result = matches!(call.family(), Family::Nrm2 | Family::Asum) && operand.name == RESULT;
    if is_real_result { call.precision().parts() } else { 1 }
}

fn is_beyond_clblast(call: &Call) -> bool {
    let is_beyond = |operand: &Operand| {
        matches!(operand.storage, Storage::Vector(..0))
            || operand.rows.min(operand.columns) == 0
            || !operand.offset.is_multiple_of(offset_unit(call, operand))
    };
    call.trans_a == Transpose::Conjugate || call.operands().iter().any(is_beyond)
}

fn is_complex_dot(call: &Call) -> bool {
    call.family() == Family::Dot && call.precision().is_complex()
}

struct Speller<'a> {
    dialect: Dialect,
    call: &'a Call,
    arguments: Arguments,
}

impl Speller<'_> {
    fn flag(&mut self, codes: Codes) {
        self.arguments.int(match self.dialect {
            Dialect::Clblas => codes.clblas,
            Dialect::Clblast | Dialect::Cblas => codes.cblas,
            Dialect::Cublas | Dialect::Cusolver => codes.cublas,
        });
    }

    fn size(&mut self, size: usize) -> Result<()> {
        if self.dialect.uses_opencl() {
            self.arguments.word(size);
        } else {
            self.arguments.int(size.try_into()?);
        }
        Ok(())
    }

    /// Alpha is 0 and beta is 1.
    fn scalar(&mut self, which: usize) {
        let call = self.call;
        let precision = match call.scalar_precisions()[which] {
            Precision::Half if self.dialect == Dialect::Cublas => Precision::Single,
            precision => precision,
        };
        let is_listed = call.routine.batching == Batching::Listed;
        if is_listed
            || self.dialect == Dialect::Cublas
            || (self.dialect == Dialect::Cblas && precision.is_complex())
        {
            let bytes = |batch| Array::filled(precision, 1, call.scalars(batch)[which]).bytes;
            let count = if is_listed { call.batch_count } else { 1 };
            self.arguments.pointer_to(&(0..count).flat_map(bytes).collect::<Vec<_>>());
        } else {
            self.arguments.scalar(call.scalars(0)[which], precision);
        }
    }

    fn operand(&mut self, operand: Option<(&Operand, usize)>) -> Result<()> {
        let Some((operand, buffer)) = operand else { return Ok(()) };
        let batching = self.call.routine.batching;
        if operand.access == Access::Scratch {
            if self.dialect == Dialect::Clblas {
                self.arguments.word(buffer);
            }
            return Ok(());
        }
        if !self.dialect.uses_opencl() {
            self.arguments.word(buffer + operand.offset * operand.precision.element_bytes());
        } else if batching == Batching::Listed {
            let offsets = (0..operand.batch_count).flat_map(|batch| operand.start(batch).to_ne_bytes());
            self.arguments.word(buffer);
            self.arguments.pointer_to(&offsets.collect::<Vec<_>>());
        } else {
            let is_unwanted = self.call.family() == Family::Gesvd && operand.rows.min(operand.columns) == 0;
            self.arguments.word(if is_unwanted { 0 } else { buffer });
            let unit = if self.dialect == Dialect::Clblast { offset_unit(self.call, operand) } else { 1 };
            self.arguments.word(operand.offset / unit);
        }
        if self.dialect == Dialect::Cublas && operand.precision == Precision::Half {
            self.arguments.int(CUDA_R_16F);
        }
        match operand.storage {
            Storage::Dense(ld) | Storage::Band(ld) => self.size(ld)?,
            Storage::Vector(increment) if self.dialect == Dialect::Clblast => {
                self.size(increment.try_into()?)?
            }
            Storage::Vector(increment) => self.arguments.int(increment),
            Storage::Packed | Storage::Adjacent => {}
        }
        match (batching, self.dialect) {
            _ if !operand.takes_stride => {}
            (Batching::Strided, Dialect::Cublas) => self.arguments.long_long(operand.stride.try_into()?),
            (Batching::Strided, _) => self.size(operand.stride)?,
            _ => {}
        }
        Ok(())
    }
}
