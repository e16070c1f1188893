//! The window of a convolution. This shares no code with the library's own view of it.

use std::fmt;

use anyhow::{Result, bail, ensure};

/// Each pair is for down and across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub taps: [usize; 2],
    pub pad: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
}

impl Default for Window {
    fn default() -> Self {
        Self { taps: [3; 2], pad: [0; 2], stride: [1; 2], dilation: [1; 2] }
    }
}

impl Window {
    /// In a call's text, and in the order of the signature.
    pub const KEYS: [&str; 4] = ["taps", "pad", "stride", "dilation"];

    pub fn pairs(self) -> [[usize; 2]; 4] {
        [self.taps, self.pad, self.stride, self.dilation]
    }

    /// One number serves for both directions.
    pub fn set(&mut self, key: &str, numbers: &[usize]) -> Result<()> {
        let pair = match *numbers {
            [both] => [both; 2],
            [down, across] => [down, across],
            _ => bail!("{key} takes one number, or two as in 3x5"),
        };
        ensure!(key == "pad" || !pair.contains(&0), "{key} must be at least 1");
        let fields = [&mut self.taps, &mut self.pad, &mut self.stride, &mut self.dilation];
        fields
            .into_iter()
            .zip(Self::KEYS)
            .filter(|(_, own)| *own == key)
            .for_each(|(field, _)| *field = pair);
        Ok(())
    }

    pub fn tap_count(self) -> usize {
        self.taps[0] * self.taps[1]
    }

    /// How many windows an image has, down and across.
    pub fn counts(self, image: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| {
            let reach = (self.taps[axis] - 1) * self.dilation[axis] + 1;
            (image[axis] + 2 * self.pad[axis]).saturating_sub(reach) / self.stride[axis] + 1
        })
    }

    /// The pixel under a tap of a window, all three counted row by row. `None` in the padding.
    pub fn pixel_under(self, image: [usize; 2], window: usize, tap: usize) -> Option<usize> {
        let in_a_row = self.counts(image)[1];
        let along = |axis: usize, window: usize, tap: usize| {
            let padded = window * self.stride[axis] + tap * self.dilation[axis];
            padded.checked_sub(self.pad[axis]).filter(|&place| place < image[axis])
        };
        Some(
            along(0, window / in_a_row, tap / self.taps[1])? * image[1]
                + along(1, window % in_a_row, tap % self.taps[1])?,
        )
    }

    /// The window, if any, that has this tap on this pixel.
    pub fn window_over(self, image: [usize; 2], pixel: usize, tap: usize) -> Option<usize> {
        let counts = self.counts(image);
        let along = |axis: usize, pixel: usize, tap: usize| {
            let start = (pixel + self.pad[axis]).checked_sub(tap * self.dilation[axis])?;
            Some(start / self.stride[axis])
                .filter(|&window| window * self.stride[axis] == start && window < counts[axis])
        };
        Some(
            along(0, pixel / image[1], tap / self.taps[1])? * counts[1]
                + along(1, pixel % image[1], tap % self.taps[1])?,
        )
    }
}

/// The fields that differ from the default, each after its colon.
impl fmt::Display for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = Self::KEYS.into_iter().zip(self.pairs()).zip(Self::default().pairs());
        fields.filter(|((_, pair), usual)| pair != usual).try_for_each(
            |((key, [down, across]), _)| match down == across {
                true => write!(formatter, ":{key}={down}"),
                false => write!(formatter, ":{key}={down}x{across}"),
            },
        )
    }
}
