//! Rate against size, in a panel for each routine.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Result, ensure};

use super::svg::{COLOURS, escaped, start};
use crate::bench::report::{Record, Report};
use crate::bench::work;

const PANEL_WIDTH: f64 = 420.0;
const PANEL_HEIGHT: f64 = 290.0;
const PANELS_ACROSS: usize = 2;
const HEADER_HEIGHT: f64 = 56.0;
/// The plot within its panel.
const LEFT: f64 = 62.0;
const RIGHT: f64 = PANEL_WIDTH - 22.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = PANEL_HEIGHT - 44.0;
const MOST_SIZE_LABELS: usize = 9;

/// Rows that differ only in their one size, in the order of that size.
struct Panel<'a> {
    title: String,
    /// The size, the work in the title's unit, and the times.
    points: Vec<(usize, f64, &'a Record)>,
}

fn panels(report: &Report) -> Vec<Panel<'_>> {
    let mut panels: Vec<Panel> = Vec::new();
    for record in &report.rows {
        // A row in microseconds is drawn as a rate too.
        let Some((amount, unit)) = record.call().map(|call| work::amount(&call)) else { continue };
        let mut fields: Vec<_> = record.name.split(':').collect();
        let Some(size) = fields.get(1).and_then(|size| size.parse().ok()).filter(|&size| size > 0) else {
            continue;
        };
        fields.remove(1);
        let title = format!("{}, {unit}", fields.join(" "));
        match panels.iter_mut().find(|panel| panel.title == title) {
            Some(panel) => panel.points.push((size, amount, record)),
            None => panels.push(Panel { title, points: vec![(size, amount, record)] }),
        }
    }
    for panel in &mut panels {
        panel.points.sort_by_key(|&(size, ..)| size);
        panel.points.dedup_by_key(|&mut (size, ..)| size);
    }
    panels.retain(|panel| panel.points.len() > 1);
    panels
}

pub fn svg(report: &Report) -> Result<String> {
    let panels = panels(report);
    ensure!(!panels.is_empty(), "no routine was timed at two sizes; try `clblas bench sgemm:256,512,1024`");
    let width = PANEL_WIDTH * panels.len().min(PANELS_ACROSS) as f64;
    let height = HEADER_HEIGHT + PANEL_HEIGHT * panels.len().div_ceil(PANELS_ACROSS) as f64;
    let mut svg = start(report, width, height);
    for (index, (library, colour)) in report.libraries.iter().zip(COLOURS).enumerate() {
        let x = 16 + 96 * index;
        writeln!(svg, r#"<rect x="{x}" y="38" width="16" height="4" fill="{colour}"/>"#)?;
        writeln!(svg, r#"<text x="{}" y="44">{}</text>"#, x + 22, escaped(&library.name))?;
    }
    for (index, panel) in panels.iter().enumerate() {
        let x = PANEL_WIDTH * (index % PANELS_ACROSS) as f64;
        let y = HEADER_HEIGHT + PANEL_HEIGHT * (index / PANELS_ACROSS) as f64;
        writeln!(svg, r#"<g transform="translate({x} {y})">"#)?;
        panel.draw(report, &mut svg)?;
        writeln!(svg, "</g>")?;
    }
    Ok(svg + "</svg>\n")
}

impl Panel<'_> {
    /// Sizes are on a logarithmic axis, and rates on a linear one from zero.
    fn draw(&self, report: &Report, svg: &mut String) -> std::fmt::Result {
        let rates_of = |name: &str| -> Vec<(usize, f64)> {
            self.points
                .iter()
                .filter_map(|(size, amount, record)| Some((*size, amount / record.timing(name)?.seconds?)))
                .collect()
        };
        let lines: Vec<_> = report.libraries.iter().map(|library| rates_of(&library.name)).collect();
        let highest = lines.iter().flatten().map(|&(_, rate)| rate).fold(1e-3, f64::max);
        let step = round_step(highest / 6.0);
        let steps = (highest / step).ceil();
        let [first, last] =
            [self.points[0].0, self.points[self.points.len() - 1].0].map(|size| (size as f64).log2());
        let x_of = |size: usize| LEFT + (RIGHT - LEFT) * ((size as f64).log2() - first) / (last - first);
        let y_of = |rate: f64| BOTTOM - (BOTTOM - TOP) * rate / (step * steps);

        writeln!(svg, r#"<text x="{LEFT}" y="20" font-weight="bold">{}</text>"#, escaped(&self.title))?;
        for rate in (0..=steps as usize).map(|index| index as f64 * step) {
            let (y, decimals) = (y_of(rate), (-step.log10().floor()).max(0.0) as usize);
            writeln!(svg, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##)?;
            writeln!(
                svg,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{rate:.decimals$}</text>"#,
                LEFT - 8.0,
                y + 4.0
            )?;
        }
        for size in self.labelled_sizes() {
            writeln!(
                svg,
                r#"<text x="{:.1}" y="{}" text-anchor="middle">{size}</text>"#,
                x_of(size),
                BOTTOM + 18.0
            )?;
        }
        writeln!(
            svg,
            r#"<text x="{}" y="{}" text-anchor="middle">n</text>"#,
            (LEFT + RIGHT) / 2.0,
            BOTTOM + 34.0
        )?;
        for (line, colour) in lines.iter().zip(COLOURS).rev() {
            let points: Vec<_> = line.iter().map(|&(size, rate)| (x_of(size), y_of(rate))).collect();
            let path: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            writeln!(
                svg,
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
                path.join(" ")
            )?;
            for (x, y) in points {
                writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{colour}"/>"#)?;
            }
        }
        Ok(())
    }

    /// The powers of two in the range, thinned out to fit; or its ends, if it holds under two of them.
    fn labelled_sizes(&self) -> BTreeSet<usize> {
        let (first, last) = (self.points[0].0, self.points[self.points.len() - 1].0);
        let powers: Vec<_> =
            (0..usize::BITS).map(|power| 1 << power).filter(|size| (first..=last).contains(size)).collect();
        let room = if last < 100_000 { MOST_SIZE_LABELS } else { MOST_SIZE_LABELS / 2 };
        if powers.len() < 2 {
            [first, last].into()
        } else {
            powers.iter().copied().step_by(powers.len().div_ceil(room)).collect()
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let unit = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * unit).into_iter().find(|&step| step >= least).unwrap_or(10.0 * unit)
}
