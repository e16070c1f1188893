//! Finding OpenCL devices, and opening the one that the user means.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clBLAS::cl::{self, ContextHold};
use clBLAS::device::Capabilities;

use crate::call::{Call, Operand};
use crate::sys::CPU_DRIVER;
use crate::typed;

/// A solver's tests hold about four copies of a matrix, in complex doubles.
const BYTES_TO_JUDGE_AN_ENTRY: usize = 64;

/// A device with a context of its own.
pub struct Device {
    /// As `--device` counts.
    pub index: usize,
    pub id: cl::Device<'static>,
    pub info: Capabilities,
    hold: ContextHold,
}

/// How many times the host holds each operand of a call, apart from the library's buffers.
#[derive(Clone, Copy)]
pub struct HostCopies {
    pub of_inputs: usize,
    pub of_outputs: usize,
}

/// The devices of all platforms, in the order in which `--device` counts them.
pub fn list() -> Result<Vec<(cl::Device<'static>, Capabilities)>> {
    let devices: Vec<_> = cl::Device::all().filter_map(|id| Some((id, Capabilities::of(id).ok()?))).collect();
    ensure!(
        !devices.is_empty(),
        "there is no OpenCL device: install your GPU's OpenCL driver, or {CPU_DRIVER}"
    );
    Ok(devices)
}

impl Device {
    /// `wanted` is an index, `gpu`, `cpu` or a part of a name. Without it: the first GPU, or else the
    /// first device.
    pub fn open(wanted: Option<&str>) -> Result<Self> {
        let devices = list()?;
        let find = |fits: &dyn Fn(&Capabilities) -> bool| devices.iter().position(|(_, info)| fits(info));
        let index = match wanted.map(typed::word).as_deref() {
            None | Some("auto") => find(&|info| info.is_gpu).or(Some(0)),
            Some("gpu") => find(&|info| info.is_gpu),
            Some("cpu") => find(&|info| info.is_cpu),
            // Longer numbers are parts of names, such as 4090.
            Some(wanted) => wanted.parse().ok().filter(|_| wanted.len() <= 2).or_else(|| {
                find(&|info| typed::word(&format!("{} {}", info.vendor, info.name)).contains(wanted))
            }),
        };
        let Some((index, (id, info))) = index.and_then(|index| Some((index, devices.get(index)?.clone())))
        else {
            let lines =
                devices.iter().enumerate().map(|(index, (_, info))| format!("\n  {index}: {}", info.name));
            bail!(
                "no device matches `{}`; there are:{}",
                wanted.unwrap_or_default(),
                lines.collect::<String>()
            );
        };
        let hold = ContextHold::create(id).with_context(|| format!("cannot open {}", info.name))?;
        Ok(Self { index, id, info, hold })
    }

    pub fn context(&self) -> cl::Context<'_> {
        self.hold.context()
    }

    /// This tool again, for this device.
    pub fn command(&self) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(format!("--device={}", self.index));
        Ok(command)
    }

    /// Says why the device cannot take `call`, if it cannot.
    pub fn admit(&self, call: &Call) -> Result<()> {
        ensure!(self.info.has_doubles || !call.precision().is_double(), "the device has no double precision");
        for operand in call.operands() {
            let (name, limit) = (operand.word, self.info.max_buffer_bytes);
            ensure!(
                operand.buffer_bytes() <= limit,
                "{name} does not fit the device's largest buffer of {limit} bytes"
            );
        }
        Ok(())
    }

    /// Admits `call` only if the host has the memory for it now. Lack of it would otherwise end the
    /// process, and some drivers take a buffer's memory only when it is first touched.
    pub fn find_room(&self, call: &Call, copies: HostCopies) -> Result<()> {
        self.admit(call)?;
        let bytes = |operand: &Operand| {
            let count = if operand.is_output() { copies.of_outputs } else { copies.of_inputs };
            let buffers = operand.buffer_bytes().saturating_mul(count + usize::from(!self.info.is_gpu));
            let entries =
                if call.family().is_solver() { operand.rows.saturating_mul(operand.columns) } else { 0 };
            buffers.saturating_add(entries.saturating_mul(BYTES_TO_JUDGE_AN_ENTRY))
        };
        let needed = call.operands().iter().map(bytes).fold(0, usize::saturating_add);
        let mut room = Vec::<u8>::new();
        let has_room = room.try_reserve_exact(needed).is_ok();
        // The compiler may leave out an allocation that nothing uses.
        std::hint::black_box(&room);
        ensure!(
            has_room,
            "the call needs {} MB of the host's memory, which this process cannot get",
            needed >> 20
        );
        Ok(())
    }
}
