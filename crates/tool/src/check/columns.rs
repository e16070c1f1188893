//! The pairing of an image's pixels with the elements of its columns, which im2col makes.

use super::sum::Sum;
use super::view::View;
use crate::call::{Call, Mode};

/// An image has a column for each channel, and its columns have a row for each window.
#[derive(Clone, Copy)]
pub struct Pairing<'a>(pub &'a Call);

impl Pairing<'_> {
    pub fn taps(self) -> usize {
        self.0.window.tap_count()
    }

    /// Where the tap that has this place among a channel's columns lies in the window.
    fn tap(self, place: usize) -> usize {
        if self.0.mode == Mode::Convolution { self.taps() - 1 - place } else { place }
    }

    /// An element of the columns of `image`.
    pub fn unfolded(self, image: View, window: usize, column: usize) -> Sum {
        let pixel = self.0.window.pixel_under(self.0.image(), window, self.tap(column % self.taps()));
        pixel.map(|pixel| image.at(pixel, column / self.taps()).into()).unwrap_or_default()
    }

    /// The sum of all elements of `columns` that belong to a pixel.
    pub fn folded(self, columns: View, pixel: usize, channel: usize) -> Sum {
        let element = |place| {
            let window = self.0.window.window_over(self.0.image(), pixel, self.tap(place))?;
            Some(Sum::from(columns.at(window, channel * self.taps() + place)))
        };
        (0..self.taps()).filter_map(element).sum()
    }
}
