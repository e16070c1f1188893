//! A file of calls: one on each line, after the name of its group if it has one.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::rows::Row;
use crate::call::Call;
use crate::typed;

pub fn read(path: &Path) -> Result<Vec<Row>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        rows.extend(rows_of(line).with_context(|| format!("{}:{number}", path.display()))?);
    }
    ensure!(!rows.is_empty(), "{} lists no call", path.display());
    Ok(rows)
}

fn rows_of(line: &str) -> Result<Vec<Row>> {
    let pieces: Vec<_> = line.split('#').take(1).flat_map(str::split_whitespace).map(String::from).collect();
    let words = typed::rejoined(&pieces);
    let Some(last) = words.len().checked_sub(1) else { return Ok(Vec::new()) };
    let (group, pattern) = words.split_at(words.iter().position(|word| word.contains(':')).unwrap_or(last));
    let group = (!group.is_empty()).then(|| typed::word(&group.join(" ")));
    Ok(Call::expand(&pattern.join(" "), &[])?
        .into_iter()
        .map(|call| Row { group: group.clone(), ..Row::new(call) })
        .collect())
}
