//! The shapes in force on one device: the tuning file's where it has a legal one, else ours.

use super::{Kernel, Shape, Target, tuning_file};
use crate::device::{Capabilities, Rates};
use crate::diag::log;
use crate::model::{Precision, Style};
use crate::settings::Settings;

pub struct Shapes {
    pub style: Style,
    /// Those in the tuning file.
    pub rates: Option<Rates>,
    tuned: Vec<(&'static Kernel, Precision, Shape)>,
}

impl Shapes {
    pub fn new(kernels: &[&'static Kernel], device: &Capabilities, settings: &Settings) -> Self {
        let mut style = settings.style.unwrap_or(device.own_style());
        if style == Style::Cpu && device.emulates_gpu {
            log::warning(format_args!("{} cannot run kernels of the cpu style; using gpu", device.name));
            style = Style::Gpu;
        }
        let adopt = |tuning_file::Tuned { kernel: name, precision, shape, place }| {
            let on = Target { style, precision, device };
            let named = kernels.iter().find(|kernel| kernel.name == name);
            let checked = named
                .ok_or_else(|| format!("no kernel is called `{name}`"))
                .and_then(|&kernel| kernel.on(on).check(shape, on).map(|()| (kernel, precision, shape)));
            checked.inspect_err(|why| log::warning(format_args!("{place}: {why}; ignored"))).ok()
        };
        let tuning_file::Contents { entries, rates, .. } = tuning_file::load(settings, &device.name, style);
        Self { style, rates, tuned: entries.into_iter().filter_map(adopt).collect() }
    }

    pub fn of(&self, kernel: &Kernel, on: Target) -> Shape {
        let tuned =
            self.tuned.iter().find(|(own, precision, _)| *own == kernel && *precision == on.precision);
        tuned.map_or_else(|| kernel.on(on).fitted(on, on.device.max_group_size), |(.., shape)| *shape)
    }
}
