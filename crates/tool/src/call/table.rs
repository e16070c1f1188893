//! Every routine of the library, as build.rs has read it from routines.toml.

use clBLAS::capi;
use clBLAS::model::Precision;

use super::Access;
use super::routine::{Batching, Extent, Family, Format, Function, OperandKind, Parameter, Routine, Trait};

include!(concat!(env!("OUT_DIR"), "/routines.rs"));

/// Every routine in every precision that it has.
pub fn functions() -> impl Iterator<Item = (&'static Routine, &'static Function)> {
    ROUTINES.iter().flat_map(|routine| routine.functions.iter().map(move |function| (routine, function)))
}
