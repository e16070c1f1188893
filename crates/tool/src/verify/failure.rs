//! A call that gave a wrong result, printed so that it can be run again.

use anyhow::Error;

use crate::call::Call;

pub struct Failure {
    pub call: Call,
    pub error: Error,
}

impl Failure {
    pub fn print(&self) {
        println!("FAILED {}\n       {:#}", self.call, self.error);
    }
}
