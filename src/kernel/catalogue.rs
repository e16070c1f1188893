//! The shape of every kernel on one device: the tuning file's if it has a legal one, else ours.

use super::tuning_file::{self, Entry};
use super::{Kernel, Shape, table};
use crate::cl::DeviceInfo;
use crate::diag::log;
use crate::diag::settings::Settings;
use crate::model::{Precision, Style};

#[derive(Clone, Debug)]
pub struct Catalogue {
    pub style: Style,
    shapes: [[Shape; Precision::ALL.len()]; Kernel::ALL.len()],
}

impl Catalogue {
    /// Our own shapes, made to fit the device.
    pub fn shipped(device: &DeviceInfo, style: Style) -> Self {
        let fitted =
            |kernel, precision| Self::fitted(kernel, style, precision, device.max_group_size, device);
        Self {
            style,
            shapes: Kernel::ALL.map(|kernel| Precision::ALL.map(|precision| fitted(kernel, precision))),
        }
    }

    /// Our own shape for a kernel, made to fit the device in groups of at most `most_items`.
    pub fn fitted(
        kernel: Kernel,
        style: Style,
        precision: Precision,
        most_items: usize,
        device: &DeviceInfo,
    ) -> Shape {
        let style = kernel.style_in(style);
        kernel.shrunk(table::shipped(kernel, style, precision, device), style, precision, most_items, device)
    }

    pub fn new(device: &DeviceInfo, settings: &Settings) -> Self {
        let style = settings.style.unwrap_or(if device.is_gpu { Style::Gpu } else { Style::Cpu });
        let mut catalogue = Self::shipped(device, style);
        for entry in tuning_file::load(settings, device, style) {
            if let Err(why) = catalogue.adopt(&entry, device) {
                log::warning(format_args!("{}: {why}; ignored", entry.place));
            }
        }
        catalogue
    }

    fn adopt(&mut self, entry: &Entry, device: &DeviceInfo) -> Result<(), String> {
        let named = Kernel::ALL.into_iter().find(|kernel| kernel.name() == entry.kernel);
        let kernel = named.ok_or_else(|| format!("no kernel is called `{}`", entry.kernel))?;
        kernel.check(entry.shape, self.style, entry.precision, device)?;
        self.shapes[kernel as usize][entry.precision as usize] = entry.shape;
        Ok(())
    }

    pub fn shape(&self, kernel: Kernel, precision: Precision) -> Shape {
        self.shapes[kernel as usize][precision as usize]
    }
}
