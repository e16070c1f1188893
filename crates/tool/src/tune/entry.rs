//! Changes one entry of a tuning file, and leaves the rest of the text as it was.

use clBLAS::device::Rates;
use clBLAS::kernel::Shape;
use clBLAS::kernel::tuning_file::{VERSION, check_versions};
use clBLAS::model::{Precision, Style};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value, value};

use crate::typed;

const PREAMBLE: &str =
    "# Kernel shapes for clBLAS, from `clblas tune`. Delete a table to get the shipped shape back.";

/// Refuses a text that is not sound, since rewriting it would lose what could not be read.
pub fn check_updatable(text: &str) -> Result<(), String> {
    document(text).map(drop)
}

fn document(text: &str) -> Result<DocumentMut, String> {
    let text = if text.trim().is_empty() { &format!("{PREAMBLE}\nversion = {VERSION}\n") } else { text };
    let document = text.parse::<DocumentMut>().map_err(|error| error.to_string())?;
    check_versions(text).map(|()| document)
}

/// The text with this entry added or replaced.
pub fn update(
    text: &str,
    (device, style): (&str, Style),
    (kernel, precision): (&str, Precision),
    shape: Shape,
) -> Result<String, String> {
    let path = ["device", device, style.name(), kernel, &precision.letter().to_string()];
    with_table(text, &path, Shape::FIELDS, shape.values().map(|number| (number as i64).into()))
}

/// The same for the device's rates, of which four digits are more than can be measured.
pub fn update_rates(text: &str, (device, style): (&str, Style), rates: Rates) -> Result<String, String> {
    let rounded = rates.values().map(|rate| format!("{rate:.3e}").parse().unwrap_or(rate).into());
    with_table(text, &["device", device, style.name(), "rates"], Rates::FIELDS, rounded)
}

fn with_table<const N: usize>(
    text: &str,
    path: &[&str],
    names: [&str; N],
    numbers: [Value; N],
) -> Result<String, String> {
    let mut document = document(text)?;
    let known = as_spelt(document.as_table(), path);
    let mut table = document.as_table_mut();
    for name in known.iter().map(String::as_str).chain(path[known.len()..].iter().copied()) {
        table = child(table, name)?;
    }
    table.retain(|name, _| names.contains(&name));
    for (name, number) in names.into_iter().zip(numbers) {
        table[name] = value(number);
    }
    Ok(document.to_string())
}

/// As much of `path` as the file has, in the file's own case and spacing.
fn as_spelt(table: &dyn TableLike, path: &[&str]) -> Vec<String> {
    let Some((name, rest)) = path.split_first() else { return Vec::new() };
    let spell = |(key, item): (&str, &Item)| {
        [vec![key.to_owned()], item.as_table_like().map_or(Vec::new(), |table| as_spelt(table, rest))]
            .concat()
    };
    let spellings = table.iter().filter(|(key, _)| typed::word(key) == typed::word(name)).map(spell);
    // Of entries that stand twice, the library takes the first.
    spellings.min_by_key(|keys| path.len() - keys.len()).unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use clBLAS::kernel::tuning_file::parse;

    use super::*;

    const SAMPLE: &str = include_str!("../../../../src/kernel/tuning_file/version-1.toml");
    const GPU: (&str, Style) = ("Big GPU (80 GB)", Style::Gpu);
    const CPU: (&str, Style) = ("Small CPU", Style::Cpu);

    fn set(text: &str, device: (&str, Style), precision: Precision) -> Result<String, String> {
        update(text, device, ("matvec", precision), Shape::from_values([2; 6]))
    }

    fn read(text: &str, (device, style): (&str, Style)) -> Vec<(char, [usize; 6])> {
        let contents = parse("file", text, device, style);
        assert_eq!(contents.faults, [""; 0]);
        contents.entries.iter().map(|entry| (entry.precision.letter(), entry.shape.values())).collect()
    }

    #[test]
    fn an_update_keeps_the_rest() {
        let text = set(SAMPLE, GPU, Precision::ComplexDouble).unwrap();
        let text = set(&text, CPU, Precision::Double).unwrap();
        assert_eq!(read(&text, GPU), [('s', [64, 4, 1, 2, 8, 4]), ('z', [2; 6])]);
        assert_eq!(read(&text, CPU), [('d', [2; 6])]);
        assert!(text.contains("# Two devices") && text.contains("# Found by hand."));
        let fresh = set("", GPU, Precision::Half).unwrap();
        assert!(fresh.contains("version = 1\n\n[device.\"Big GPU (80 GB)\".gpu.matvec.h]\ngroup_rows = 2\n"));
    }

    #[test]
    fn an_update_replaces_the_entry_that_the_library_reads() {
        for text in [
            SAMPLE.replace("GB)\"", "GB) \""),
            SAMPLE
                .replace("Big GPU (80 GB)\".gpu.matvec.z", "big  gpu (80 GB)\".GPU.Matvec.Z")
                .replace("depth", "Depth"),
            SAMPLE.replace("# Found", "version = 1\n# Found"),
            SAMPLE.replace("[device.\"Small", "version = 1\n[device.\"Small"),
        ] {
            let text = set(&text, GPU, Precision::ComplexDouble).unwrap();
            assert_eq!(read(&text, GPU), [('s', [64, 4, 1, 2, 8, 4]), ('z', [2; 6])], "{text}");
            assert_eq!(read(&text, CPU), read(SAMPLE, CPU));
        }
    }

    #[test]
    fn a_newer_version_is_not_rewritten() {
        assert!(set(&SAMPLE.replace("version = 1", "version = 2"), GPU, Precision::Single).is_err());
        assert!(set(&format!("{SAMPLE}version = 2\n"), GPU, Precision::Single).is_err());
    }
}
