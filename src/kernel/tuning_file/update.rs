//! Changes one entry, and leaves the rest of the text as it was.

use toml_edit::{DocumentMut, Item, Table, value};

use super::VERSION;
use super::parse::check_version;
use crate::kernel::Shape;
use crate::model::{Precision, Style};

const PREAMBLE: &str =
    "# Kernel shapes for clBLAS, from `clblas tune`. Delete a table to get the shipped shape back.";

/// Refuses a text that is not sound, since rewriting it would lose what could not be read.
pub fn check_updatable(text: &str) -> Result<(), String> {
    document(text).map(drop)
}

fn document(text: &str) -> Result<DocumentMut, String> {
    let text = if text.trim().is_empty() { &format!("{PREAMBLE}\nversion = {VERSION}\n") } else { text };
    let document = text.parse::<DocumentMut>().map_err(|error| error.to_string())?;
    check_version(document.as_table()).map(|()| document)
}

/// The text with this entry added or replaced.
pub fn update(
    text: &str,
    (device, style): (&str, Style),
    (kernel, precision): (&str, Precision),
    shape: Shape,
) -> Result<String, String> {
    let mut document = document(text)?;
    let mut table = document.as_table_mut();
    for name in ["device", device, style.name(), kernel, &precision.letter().to_string()] {
        table = child(table, name)?;
    }
    table.retain(|name, _| Shape::FIELDS.contains(&name));
    for (name, number) in Shape::FIELDS.into_iter().zip(shape.values()) {
        table[name] = value(number as i64);
    }
    Ok(document.to_string())
}

fn child<'a>(parent: &'a mut Table, name: &str) -> Result<&'a mut Table, String> {
    let item = parent.entry(name).or_insert_with(|| {
        let mut table = Table::new();
        // Gives no header to a table that holds only tables.
        table.set_implicit(true);
        Item::Table(table)
    });
    if let Some(inline) = item.as_inline_table() {
        *item = Item::Table(inline.clone().into_table());
    }
    item.as_table_mut().ok_or_else(|| format!("{name} is not a table"))
}
