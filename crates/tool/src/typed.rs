//! Words as people type them: neither case nor the space around them counts.

use anyhow::{Context, Result};
pub use clBLAS::typed::folded as word;

/// What stands between separators, trimmed. One too many, as at the end of a list, makes no item.
pub fn items(text: &str, separator: char) -> Vec<&str> {
    text.split(separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// Joins again what the shell has cut at the space after a comma: `sgemm, dgemm:32`.
pub fn rejoined(pieces: &[String]) -> Vec<String> {
    let continues = |before: &String, after: &String| {
        before.trim_end().ends_with([',', ':']) || after.trim_start().starts_with([',', ':'])
    };
    pieces.chunk_by(continues).map(<[String]>::concat).collect()
}

/// The one of `values` that has this name.
pub fn choose<T: Copy>(text: &str, values: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let names = || values.iter().copied().map(name).collect::<Vec<_>>().join(", ");
    let chosen = values.iter().copied().find(|&value| word(name(value)) == word(text));
    chosen.with_context(|| format!("`{}` is none of {}", text.trim(), names()))
}
