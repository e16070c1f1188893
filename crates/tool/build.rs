//! Turns routines.txt into Rust, for `call::table`. Most of its words become the variant of that
//! name, so the compiler refuses one that is misspelt.

use std::path::Path;
use std::{env, fs, io};

const TABLE: &str = "routines.txt";

/// The words of a line that starts in the first column, and of each indented line after it.
struct Entry<'a> {
    heading: Vec<&'a str>,
    lines: Vec<Vec<&'a str>>,
}

impl<'a> Entry<'a> {
    fn line(&self, key: &str) -> &[&'a str] {
        let line = self.lines.iter().find(|words| words[0] == key);
        &line.unwrap_or_else(|| panic!("{TABLE}: {} has no line for `{key}`", self.heading[0]))[1..]
    }
}

fn entries(table: &str) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in table.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')) {
        let words = line.split_whitespace().collect();
        match entries.last_mut() {
            Some(entry) if line.starts_with(' ') => entry.lines.push(words),
            _ => entries.push(Entry { heading: words, lines: Vec::new() }),
        }
    }
    entries
}

fn variant(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}

fn function(prefix: &str, name: &str) -> String {
    let letters =
        [('C', "ComplexSingle"), ('Z', "ComplexDouble"), ('S', "Single"), ('D', "Double"), ('H', "Half")];
    let (_, precision) = letters
        .into_iter()
        .find(|&(letter, _)| prefix.to_uppercase().contains(letter))
        .unwrap_or_else(|| panic!("{TABLE}: the prefix {prefix} of {name} names no precision"));
    let generic_name = format!("{}{}", if prefix.starts_with('i') { "i" } else { "" }, name.to_lowercase());
    format!(
        "Function {{ precision: Precision::{precision}, symbol: \"clblas{prefix}{name}\", \
         generic_name: {generic_name:?}, address: || capi::clblas{prefix}{name} as *const _ }}"
    )
}

/// The letter by which a call's text names an operand, as in `offx`.
fn letter(operand: &str) -> char {
    if operand == "SCRATCH" { 'w' } else { operand.as_bytes()[0].to_ascii_lowercase().into() }
}

struct Table<'a> {
    sizes: &'a [&'a str],
}

impl Table<'_> {
    fn size_index(&self, word: &str) -> Option<usize> {
        self.sizes.iter().position(|&size| size == word)
    }

    fn is_operand(&self, word: &str) -> bool {
        word.starts_with(char::is_uppercase) && self.size_index(word).is_none()
    }

    fn parameter(&self, word: &str) -> String {
        let parameter = match (word, self.size_index(word)) {
            (_, Some(index)) => format!("Size({index})"),
            ("realAlpha" | "cosine", _) => "Alpha".into(),
            ("realBeta" | "sine", _) => "Beta".into(),
            ("stridedBatch" | "listedBatch" | "tightBatch", _) => "BatchCount".into(),
            _ if self.is_operand(word) => format!("Operand({:?})", letter(word)),
            _ => variant(word),
        };
        format!("Parameter::{parameter}")
    }

    fn product(&self, text: &str) -> String {
        list(text.split('*').map(|factor| match self.size_index(factor) {
            Some(index) => format!("Extent::Size({index})"),
            None if factor.parse::<usize>().is_ok() => format!("Extent::Number({factor})"),
            None => format!("Extent::{}", variant(factor)),
        }))
    }

    fn operand(&self, name: &str, columns: &[&str]) -> String {
        let [usage, format, shape, traits @ ..] = columns else {
            panic!("{TABLE}: `{name} {}` needs a use, a storage and a shape", columns.join(" "))
        };
        let access = match *usage {
            "in" => "Read".into(),
            "out" => "Write".into(),
            "inout" => "Update".into(),
            other => variant(other),
        };
        let (rows, columns) = shape.split_once(',').unwrap_or((shape, "1"));
        format!(
            "OperandKind {{ name: {:?}, access: Access::{access}, format: Format::{}, rows: {}, columns: {}, traits: {} }}",
            letter(name),
            variant(format),
            self.product(rows),
            self.product(columns),
            list(traits.iter().map(|word| format!("Trait::{}", variant(word)))),
        )
    }

    fn routine(&self, entry: &Entry) -> String {
        let (name, prefixes) = (entry.heading[0], &entry.heading[1..]);
        let (formula, parameters) = (entry.line("computes"), entry.line("takes"));
        let takes = |word| parameters.contains(&word);
        let batching = match () {
            () if takes("stridedBatch") => "Strided",
            () if takes("listedBatch") => "Listed",
            () if takes("tightBatch") => "Tight",
            () => "None",
        };
        let operands = parameters.iter().filter(|word| self.is_operand(word));
        format!(
            "Routine {{ family: Family::{}, conjugates: {}, functions: {}, signature: {}, operands: {}, \
             batching: Batching::{batching}, has_real_alpha: {}, has_real_beta: {} }}\n",
            variant(formula[0]),
            formula.contains(&"conjugated"),
            list(prefixes.iter().map(|prefix| function(prefix, name))),
            list(parameters.iter().map(|word| self.parameter(word))),
            list(operands.map(|operand| self.operand(operand, entry.line(operand)))),
            takes("realAlpha") || takes("cosine"),
            takes("realBeta") || takes("sine"),
        )
    }
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let text = fs::read_to_string(TABLE)?;
    let entries = entries(&text);
    let (sizes, routines) = entries.split_first().expect("the table starts with its sizes");
    let table = Table { sizes: &sizes.heading[1..] };
    let rust = format!(
        "pub const SIZE_COUNT: usize = {};\nstatic ROUTINES: &[Routine] = {};\n",
        table.sizes.len(),
        list(routines.iter().map(|entry| table.routine(entry))),
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("routines.rs"), rust)
}
