use clblas::{Convolution, Origin, Real, Result, at};

use crate::host::{Host, ONE, ZERO};
use crate::rig::{Rig, Sample, Stored, queue};

/// A convolution, the number of its windows, and the matrix that takes an image to its columns.
fn unfolding<T: Sample>(rig: &mut Rig<T>) -> (Convolution, usize, Host) {
    let mut pair = |range: std::ops::Range<usize>| [(); 2].map(|()| rig.random.usize(range.clone()));
    let [image, kernel, padding, stride, dilation] = [3..6, 1..3, 0..2, 1..3, 1..3].map(&mut pair);
    let (channels, flips_kernel) = (2, rig.coin());
    let output =
        [0, 1].map(|i| (image[i] + 2 * padding[i] - dilation[i] * (kernel[i] - 1) - 1) / stride[i] + 1);
    let (windows, taps, pixels) = (output[0] * output[1], kernel[0] * kernel[1], image[0] * image[1]);
    let matrix = Host::new(channels * taps * windows, channels * pixels, |row, column| {
        let split = |index: usize, [height, width]: [usize; 2]| [index / width % height, index % width];
        let (window, tap, pixel) = (split(row, output), split(row / windows, kernel), split(column, image));
        let tap = |i: usize| if flips_kernel { kernel[i] - 1 - tap[i] } else { tap[i] };
        let meets = |i: usize| window[i] * stride[i] + tap(i) * dilation[i] == pixel[i] + padding[i];
        if row / (taps * windows) == column / pixels && meets(0) && meets(1) { ONE } else { ZERO }
    });
    (Convolution { channels, image, kernel, padding, stride, dilation, flips_kernel }, windows, matrix)
}

fn input<T: Sample>(stored: &Stored<T>) -> Origin<&T> {
    at(&stored.buffer, stored.place.offset)
}

fn output<T: Sample>(stored: &mut Stored<T>) -> Origin<&mut T> {
    at(&mut stored.buffer, stored.place.offset)
}

pub fn im2col_and_col2im<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let (convolution, _, unfold) = unfolding(rig);
    let pixels = rig.matrix(unfold.columns, 1);
    let (mut image, mut columns) = (rig.array::<T>(&pixels.elements), rig.arrays(unfold.rows, 1));
    clblas::im2col(queue(), convolution, input(&image), output(&mut columns))?;
    columns.assert_is(&unfold * &pixels);
    clblas::col2im(queue(), convolution, input(&columns), output(&mut image))?;
    image.assert_is(unfold.t() * &(&unfold * &pixels) + pixels);
    Ok(())
}

pub fn convgemm<T: Sample + Real>(rig: &mut Rig<T>) -> Result<()> {
    let (convolution, windows, unfold) = unfolding(rig);
    let (pixels, weights) = (rig.matrix(2, unfold.columns), rig.matrix(3, unfold.rows / windows));
    let (images, kernels) = (rig.array::<T>(&pixels.elements), rig.array(&weights.elements));
    let mut result = rig.arrays(2 * 3 * windows, 1);
    clblas::convgemm(queue(), convolution, input(&images), 2, input(&kernels), 3, output(&mut result))?;
    let columns = unfold * &pixels.t();
    let of_image =
        |image| &weights * &Host::new(weights.columns, windows, |i, j| columns[(i * windows + j, image)]);
    result.assert_is(Host::column(&[of_image(0).elements, of_image(1).elements].concat()));
    Ok(())
}
