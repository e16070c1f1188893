//! Routines by the names that people know them by.

use super::Call;
use crate::typed;

/// What stands before a routine's name in C.
const PREFIXES: [&str; 7] = ["", "clblas", "clblast", "cblas", "cublas", "lapacke", "cusolverdn"];

impl Call {
    /// The one function with this name, such as `sgemm`, `SGEMM_` or `cblas_sgemm`; or every precision of
    /// a routine that is named without one, such as `gemm`.
    pub fn named(name: &str) -> Vec<Self> {
        let name = typed::word(name).replace('_', "");
        let stems: Vec<_> = PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix)).collect();
        let is_it = |call: &Self| {
            let (own, generic) = (call.function.name(), call.function.generic_name);
            // CLBlast and cuBLAS call iamax and its kin amax and so on.
            let without_i = generic.strip_prefix('i').filter(|_| call.family().finds_index());
            stems.iter().any(|&stem| stem == own || stem == generic || Some(stem) == without_i)
        };
        Self::of_every_function().filter(is_it).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_function_names_no_other() {
        for call in Call::of_every_function() {
            for name in [call.function.name(), call.function.symbol.into()] {
                let symbols: Vec<_> = Call::named(&name).iter().map(|call| call.function.symbol).collect();
                assert_eq!(symbols, [call.function.symbol]);
            }
        }
    }
}
