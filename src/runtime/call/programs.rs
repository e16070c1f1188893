//! The programs that a call uses, and its fallback to simpler ones.

use std::ffi::CStr;

use super::Call;
use crate::error::{Cause, Error, Result};
use crate::kernel::{Kernel, Shape};
use crate::runtime::build::Compiled;
use crate::runtime::form::Form;

impl<'a> Call<'a> {
    pub fn form(&self, kernel: &'static Kernel) -> &'a Form {
        self.device.form(kernel, self.precision(), self.has_float_output)
    }

    /// For choosing among kernels without building them. Building one may yet shrink it.
    pub fn expected_shape(&self, kernel: &'static Kernel) -> Shape {
        self.form(kernel).shape
    }

    pub fn program(&self, kernel: &'static Kernel) -> Result<&'a Compiled> {
        Ok(self.usable(kernel)?.1)
    }

    /// One of the entries that the kernel's description has beside its main one.
    pub fn preparation(&self, kernel: &'static Kernel, name: &CStr) -> Result<&'a Compiled> {
        let found = self.usable(kernel)?.0.built().find(|program| program.entry == name);
        found.ok_or_else(|| Error::new(Cause::Bug, format!("kernel {} has no entry {name:?}", kernel.name)))
    }

    #[inline]
    pub(in crate::runtime) fn usable(&self, kernel: &'static Kernel) -> Result<(&'a Form, &'a Compiled)> {
        let builder = &self.device.builder;
        match self.examined.filter(|form| form.kernel == kernel) {
            Some(form) => Ok((form, form.build_all(builder)?)),
            None => self.refusals.usable(builder, self.form(kernel)),
        }
    }

    /// The one loop of all fallbacks. It makes the `attempt` again after each setback, unless that came too late. A
    /// whole call is run in this way. So must any part of one be that may follow other launches.
    #[inline]
    pub fn retrying<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.final_launches;
        loop {
            match attempt(self) {
                Err(error) if error.is_setback() && self.final_launches == before => {}
                outcome => return outcome,
            }
        }
    }

    /// Has `launches` use one entry of a kernel, or that of a simpler form if the driver refuses it.
    pub fn with_entry(
        &mut self,
        kernel: &'static Kernel,
        entry: &CStr,
        launches: impl Fn(&mut Self, &'a Compiled) -> Result<()>,
    ) -> Result<()> {
        self.retrying(|call| launches(call, call.preparation(kernel, entry)?))
    }
}
