//! What every chart has in common.

use crate::bench::report::Report;

/// Told apart also by those who cannot tell red from green.
pub const COLOURS: [&str; 5] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#666666"];

/// The opening tag, the background, and the device's name at the top.
pub fn start(report: &Report, width: f64, height: f64) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="12">
<title>{}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="16" y="22" font-size="14" font-weight="bold">{}</text>
"#,
        escaped(&report.caption()),
        escaped(&report.device)
    )
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
