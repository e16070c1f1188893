//! What a guard has decided, for tests and `clblas verify`.

use std::cell::Cell;

use crate::cl::Mem;
use crate::error::Result;
use crate::runtime::Call;

thread_local! {
    static VERDICT: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Whether the guard admitted this thread's last product. It is known once, and only if the settings have it read.
pub fn last_verdict() -> Option<bool> {
    VERDICT.take()
}

/// The findings start with a word that is zero if the product is turned away.
pub fn note(call: &Call, findings: Mem) -> Result<()> {
    if call.settings().reads_verdicts {
        VERDICT.set(Some(call.read(findings, size_of::<i32>())? != [0; 4]));
    }
    Ok(())
}
