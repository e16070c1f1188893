//! Fits a parabola to noisy points, by a QR factorisation.

#![forbid(unsafe_code)]

use clblas::{Matrix, Qr, Result, download, fetch, gemv, nrm2, upload, zeros};

fn main() -> Result<()> {
    const POINTS: usize = 1000;
    const TRUTH: [f32; 3] = [1.0, -2.0, 3.0];
    let times = (0..POINTS).map(|i| 2.0 * i as f32 / POINTS as f32 - 1.0);
    let powers: Vec<[f32; 3]> = times.map(|t| [1.0, t, t * t]).collect();
    let height = |row: &[f32; 3]| row.iter().zip(TRUTH).map(|(power, factor)| power * factor).sum::<f32>();
    let noise = [0.1, -0.1].into_iter().cycle();
    let heights: Vec<f32> = powers.iter().zip(noise).map(|(row, noise)| height(row) + noise).collect();

    let queue = clblas::default_queue()?;
    let (powers, mut heights) = (upload(&queue, powers.as_flattened())?, upload(&queue, &heights)?);
    let design = Matrix::row_major(&powers, POINTS, 3);
    let mut factors = zeros(&queue, 3)?;
    Qr::new(&queue, design)?.solve(&queue, &heights, &mut factors)?;

    // The heights become the residuals.
    gemv(&queue, -1.0, design, &factors, 1.0, &mut heights)?;
    let scatter = fetch(&queue, |norm| nrm2(&queue, &heights, norm))? / (POINTS as f32).sqrt();

    let factors = download(&queue, &factors)?;
    assert!(factors.iter().zip(TRUTH).all(|(found, truth)| (found - truth).abs() < 1e-3));
    assert!((scatter - 0.1).abs() < 1e-3);
    println!(
        "y = {:.2} {:+.2} t {:+.2} t^2, with a scatter of {scatter:.2}.",
        factors[0], factors[1], factors[2]
    );
    Ok(())
}
