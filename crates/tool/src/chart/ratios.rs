//! The ratios of a draw or a list to its first peer: a dot for each call, in a strip for each set.

use std::fmt::Write;

use anyhow::Result;

use super::svg::{COLOURS, escaped, start};
use crate::bench::report::{Report, Set, Summary};

const WIDTH: f64 = 840.0;
const STRIP_HEIGHT: f64 = 54.0;
/// The plot within the picture.
const LEFT: f64 = 130.0;
const RIGHT: f64 = WIDTH - 120.0;
const TOP: f64 = 74.0;
const FOOTER_HEIGHT: f64 = 50.0;
/// How far a dot may lie from the middle of its strip.
const SPREAD: f64 = 15.0;
/// Its multiples spread evenly, however many there are.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// Logarithmic, between two powers of two.
struct Axis {
    first: i32,
    last: i32,
}

impl Axis {
    fn around(ratios: impl Iterator<Item = f64>) -> Self {
        let (least, most) =
            ratios.fold((0.5, 2.0), |(least, most), ratio| (ratio.min(least), ratio.max(most)));
        Self { first: least.log2().floor() as i32, last: most.log2().ceil() as i32 }
    }

    fn x(&self, ratio: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * (ratio.log2() - f64::from(self.first)) / f64::from(self.last - self.first)
    }

    fn draw(&self, peer: &str, bottom: f64, svg: &mut String) -> std::fmt::Result {
        for ratio in (self.first..=self.last).map(|power| 2f64.powi(power)) {
            let (x, colour) = (self.x(ratio), if ratio == 1.0 { "#666" } else { "#ddd" });
            let label = if ratio < 1.0 { format!("1/{}", 1.0 / ratio) } else { ratio.to_string() };
            writeln!(svg, r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{colour}"/>"#)?;
            writeln!(svg, r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#, bottom + 18.0)?;
        }
        let (level, y) = (self.x(1.0), bottom + 38.0);
        writeln!(svg, r#"<text x="{:.1}" y="{y}" text-anchor="end">slower</text>"#, level - 12.0)?;
        writeln!(svg, r#"<text x="{:.1}" y="{y}">faster than {peer}</text>"#, level + 12.0)
    }
}

pub fn svg(report: &Report) -> Result<String> {
    let peer = report.summaries.first().map_or("", |summary| &summary.against);
    let is_group = |summary: &Summary| matches!(summary.set, Set::Group(_));
    let by_group = report.summaries.iter().any(is_group);
    let is_strip = |summary: &&Summary| {
        let is_apart = !matches!(summary.set, Set::All | Set::Gemm(_));
        summary.against == peer && is_apart && is_group(summary) == by_group
    };
    let strips: Vec<_> = report.summaries.iter().filter(is_strip).collect();
    let axis = Axis::around(report.rows.iter().filter_map(|record| record.ratio(peer)));
    let bottom = TOP + STRIP_HEIGHT * strips.len() as f64;

    let mut svg = start(report, WIDTH, bottom + FOOTER_HEIGHT);
    let calls =
        report.draw.map_or("listed calls".into(), |draw| format!("calls drawn with seed {}", draw.seed));
    let (count, peer_text) = (report.rows.len(), escaped(peer));
    writeln!(
        svg,
        r#"<text x="16" y="42">Speed over that of {peer_text}, for {count} {calls}. A dot is a call, and a bar the geometric mean.</text>"#
    )?;
    write_figures(&mut svg, TOP - 4.0, "mean", "worst")?;
    axis.draw(&peer_text, bottom, &mut svg)?;
    for (index, summary) in strips.into_iter().enumerate() {
        draw_strip(report, summary, &axis, TOP + STRIP_HEIGHT * (index as f64 + 0.5), &mut svg)?;
    }
    Ok(svg + "</svg>\n")
}

fn draw_strip(
    report: &Report,
    summary: &Summary,
    axis: &Axis,
    middle: f64,
    svg: &mut String,
) -> std::fmt::Result {
    let Summary { set, against, mean, worst, .. } = summary;
    writeln!(svg, r#"<text x="16" y="{}" font-weight="bold">{}</text>"#, middle + 4.0, escaped(&label(set)))?;
    for (index, record) in report.rows.iter().filter(|record| set.holds(record)).enumerate() {
        let Some(ratio) = record.ratio(against) else { continue };
        let y = middle + SPREAD * (2.0 * (0.5 + index as f64 * GOLDEN_RATIO).fract() - 1.0);
        writeln!(
            svg,
            r#"<circle cx="{:.1}" cy="{y:.1}" r="3.5" fill="{}" opacity="0.75"><title>{} {ratio:.2}</title></circle>"#,
            axis.x(ratio),
            COLOURS[usize::from(ratio < 1.0)],
            escaped(&record.name)
        )?;
    }
    let (top, height) = (middle - SPREAD - 5.0, 2.0 * SPREAD + 10.0);
    writeln!(svg, r#"<path d="M{:.1} {top}v{height}" stroke="black" stroke-width="2.5"/>"#, axis.x(*mean))?;
    write_figures(svg, middle + 4.0, &format!("{mean:.2}"), &format!("{worst:.2}"))
}

fn write_figures(svg: &mut String, y: f64, mean: &str, worst: &str) -> std::fmt::Result {
    writeln!(
        svg,
        r#"<text x="{}" y="{y}" text-anchor="end" font-weight="bold">{mean}</text>"#,
        WIDTH - 64.0
    )?;
    writeln!(svg, r#"<text x="{}" y="{y}" text-anchor="end">{worst}</text>"#, WIDTH - 16.0)
}

fn label(set: &Set) -> String {
    match set {
        Set::Precision('s') => "single".into(),
        Set::Precision('d') => "double".into(),
        Set::Precision('c') => "complex".into(),
        Set::Precision('z') => "double complex".into(),
        Set::Precision('h') => "half".into(),
        other => other.to_string(),
    }
}
