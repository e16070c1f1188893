//! From the text of the table to its rows.

use toml_edit::{DocumentMut, Item, Table, value};

use crate::function::Precision;
use crate::row::Routine;

const TABLE: &str = include_str!("../routines.toml");

/// The rows of `routines.toml`, in order. A fault in them ends the build with a message that names the row.
pub fn routines() -> Vec<Routine> {
    parse(TABLE).unwrap_or_else(|fault| panic!("routines.toml: {fault}"))
}

fn parse(text: &str) -> Result<Vec<Routine>, String> {
    let document: DocumentMut = text.parse().map_err(|error| format!("{error}"))?;
    let (mut earlier, mut routines) = (Table::new(), Vec::new());
    for (key, item) in document.iter() {
        let in_row = |fault: String| format!("[{key}]: {}", fault.trim());
        let own = item.as_table().ok_or_else(|| in_row("this is not a row".into()))?;
        let row = completed(key, own, &earlier).map_err(in_row)?;
        routines.extend(by_signature(read(row.clone()).map_err(in_row)?));
        earlier.insert(key, row.into());
    }
    Ok(routines)
}

/// The row with its name, and with the keys of the one that it is like.
fn completed(key: &str, own: &Table, earlier: &Table) -> Result<Table, String> {
    let mut row = Table::new();
    if let Some(like) = own.get("like") {
        let like = like.as_str().ok_or("`like` must be a string")?;
        let model = earlier.get(like).and_then(Item::as_table);
        row = model.ok_or_else(|| format!("no earlier row is called `{like}`"))?.clone();
    }
    row.insert("name", value(key));
    row.extend(own.clone().into_iter().filter(|(key, _)| key != "like"));
    Ok(row)
}

fn read(row: Table) -> Result<Routine, String> {
    let routine: Routine =
        toml_edit::de::from_document(DocumentMut::from(row)).map_err(|error| error.to_string())?;
    if let Some(word) = routine.takes.split_whitespace().find(|word| routine.parameter(word).is_none()) {
        return Err(format!("it takes `{word}`, which is neither a parameter nor one of its operands"));
    }
    if let Some(prefix) = routine.prefixes.split_whitespace().find(|prefix| Precision::of(prefix).is_none()) {
        return Err(format!("the prefix `{prefix}` names no precision"));
    }
    let arguments: Vec<_> = routine.functions().flat_map(|function| function.arguments()).collect();
    if let Some(name) = routine.c_names.keys().find(|&name| arguments.iter().all(|it| it.name != *name)) {
        return Err(format!("it has a C name for `{name}`, which is none of its arguments"));
    }
    Ok(routine)
}

/// Only clBLAS's own functions take a scratch buffer, so a routine that has one is two: its H function is apart.
fn by_signature(routine: Routine) -> Vec<Routine> {
    let (half, others): (Vec<_>, Vec<_>) =
        routine.prefixes.split_whitespace().partition(|prefix| prefix.ends_with('H'));
    if half.is_empty() || !routine.takes.contains("SCRATCH") {
        return vec![routine];
    }
    let without = |text: &str, separator: &str, start: &str| {
        text.split(separator).filter(|part| !part.starts_with(start)).collect::<Vec<_>>().join(separator)
    };
    let (mut with_scratch, mut in_half) = (routine.clone(), routine.clone());
    with_scratch.prefixes = others.join(" ");
    in_half.prefixes = half.join(" ");
    in_half.doc = without(&routine.doc, "\n", "scratchBuff");
    in_half.takes = without(&routine.takes, " ", "SCRATCH");
    in_half.checks = without(&routine.checks, " ", "SCRATCH");
    in_half.calls = routine.calls.replace("SCRATCH", "None");
    vec![with_scratch, in_half]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_reported_with_its_row() {
        for (line, complaint) in [
            ("like = 'nothing'", "no earlier row is called `nothing`"),
            ("like = 'swap'\ntakes = 'N X Z'", "it takes `Z`"),
            ("like = 'swap'\nprefixes = 'S Q'", "the prefix `Q`"),
            ("like = 'swap'\nc_names.lda = 'ld'", "a C name for `lda`"),
            ("like = 'swap'\ncompute = 'swap'", "the key is no other that a row has"),
            ("like = 'swap'\nX = { use = 'both', storage = 'vector', shape = 'N' }", "`both`"),
            ("prefixes = 'S'", "missing field `section`"),
        ] {
            let fault = parse(&format!("{TABLE}\n[faulty]\n{line}")).err().expect(line);
            assert!(fault.starts_with("[faulty]: ") && fault.contains(complaint), "{fault}");
        }
    }
}
