//! Builds, times and tests one kernel in shapes of our choosing.

use std::time::Duration;

use anyhow::{Context, Error, Result};
use clBLAS::engines;
use clBLAS::kernel::Shape;
use clBLAS::model::Style;
use clBLAS::settings::Settings;

use super::{entry, workload};
use crate::bench::timing::time_staged;
use crate::call::{Call, restart_with};
use crate::check::Inputs;
use crate::device::Device;
use crate::kernels::Variant;
use crate::library::{Library, Staged};
use crate::parallel::{host_threads, on_libraries};
use crate::verify::verify_call;

const TIME_PER_CALL: Duration = Duration::from_millis(40);
/// A call of this many seconds is long enough: the next size up can take eight times as long.
const LONG_CALL: f64 = 0.005;

pub struct Trial<'a> {
    pub device: &'a Device,
    pub library: &'a Library,
    pub style: Style,
    pub variant: Variant,
    /// With the other kernels' shapes in `tuning_text`.
    pub settings: &'a Settings,
}

impl Trial<'_> {
    /// The text of a tuning file with this shape put in.
    pub fn put(&self, text: &str, shape: Shape) -> Result<String> {
        let Variant { kernel, precision } = self.variant;
        entry::update(text, (&self.device.info.name, self.style), (kernel.name, precision), shape)
            .map_err(Error::msg)
    }

    pub fn is_legal(&self, shape: Shape) -> bool {
        let (device, style) = (&self.device.info, self.style);
        self.variant.describe(device, style).check(shape, self.variant.target(device, style)).is_ok()
    }

    fn adopt(&self, shape: Shape) -> Result<()> {
        let (kernel, engine) = (self.variant.kernel, engines::owner(self.variant.kernel));
        restart_with(Settings {
            tuning_text: Some(self.put(self.settings.tuning_text.as_deref().unwrap_or_default(), shape)?),
            engine: engine.map(|engine| engine.name()),
            gemm_kernel: engine.map(|_| kernel.name),
            ..self.settings.clone()
        });
        Ok(())
    }

    /// Builds shapes side by side, into the disk cache. A failure shows when the shape is timed.
    pub fn build(&self, shapes: &[Shape]) -> Result<()> {
        let build = |library: &Library, shape: &Shape| self.variant.build(library.queue(), *shape);
        on_libraries(host_threads(), || Library::ours(self.device), shapes, build).map(drop)
    }

    /// The calls to time, at sizes that suit the device's speed with this shape.
    pub fn calls(&self, shape: Shape) -> Result<Vec<(Call, Inputs)>> {
        self.adopt(shape)?;
        let climb = |ladder: Vec<Call>| {
            let mut reached = None;
            for call in ladder.into_iter().take_while(|call| self.has_room_for(call)) {
                let (call, inputs) = reached.insert((call.clone(), Inputs::plain(&call)));
                let staged = Staged::new(self.library, call, inputs)?;
                staged.run()?;
                if time_staged(&staged, call, Duration::ZERO)? > LONG_CALL {
                    break;
                }
            }
            reached.context("the device has too little memory")
        };
        workload::ladders(self.variant, self.style).into_iter().map(climb).collect()
    }

    fn has_room_for(&self, call: &Call) -> bool {
        self.device.admit(call).is_ok() && call.traffic() <= self.device.info.global_bytes / 8
    }

    /// Seconds for each call.
    pub fn time(&self, shape: Shape, calls: &[(&Call, Staged)]) -> Result<Vec<f64>> {
        self.adopt(shape)?;
        let time = |(call, staged): &(&Call, Staged)| {
            staged.run()?;
            time_staged(staged, call, TIME_PER_CALL)
        };
        calls.iter().map(time).collect()
    }

    /// Checks samples of the timed calls' results, in the shape that was last timed.
    pub fn spot_check(&self, calls: &[(&Call, Staged)]) -> Result<()> {
        calls.iter().try_for_each(|(call, staged)| {
            staged.restore()?;
            staged.run()?;
            staged.check_sample().with_context(|| format!("wrong result from {call}"))
        })
    }

    pub fn verify(&self, shape: Shape) -> Result<()> {
        self.adopt(shape)?;
        let mut calls = workload::tests(self.variant, self.style);
        calls.retain(|call| self.device.admit(call).is_ok());
        let verify = |library: &Library, call: &Call| {
            verify_call(library, call).with_context(|| format!("{call} fails"))
        };
        on_libraries(host_threads(), || Library::ours(self.device), &calls, verify)?.into_iter().collect()
    }
}
