//! Reads entries out of the text, so that a fault costs only the entry that holds it.

use std::ops::Range;

use toml_edit::{Document, Item, Key, TableLike};

use crate::device::Rates;
use crate::kernel::Shape;
use crate::model::{Precision, Style};
use crate::typed::folded;

pub const VERSION: i64 = 1;

/// Far above any shape that a device can run, and low enough for products of fields not to overflow.
const LARGEST_VALUE: i64 = 1 << 14;

const LAYOUT: &str = "an entry is a table [device.\"NAME\".STYLE.KERNEL.PRECISION]";

/// A well-formed entry. Whether its kernel exists and takes this shape is for the caller to check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuned {
    pub kernel: String,
    pub precision: Precision,
    pub shape: Shape,
    /// The file, line and table, for messages.
    pub place: String,
}

#[derive(Debug, Default)]
pub struct Contents {
    pub entries: Vec<Tuned>,
    pub rates: Option<Rates>,
    /// A sentence on each part that was ignored.
    pub faults: Vec<String>,
}

/// The entries for one device and style. `origin` names the text in messages.
pub fn parse(origin: &str, text: &str, device: &str, style: Style) -> Contents {
    let device = &folded(device);
    let mut reader = Reader { origin, text, device, style, section_start: 0, contents: Contents::default() };
    for file in joined_files(text) {
        reader.read_file(file);
    }
    reader.contents
}

/// Fails unless every file that was joined into the text is of a version that this library reads.
pub fn check_versions(text: &str) -> Result<(), String> {
    let mut documents = joined_files(text).into_iter().filter_map(|file| Document::parse(&text[file]).ok());
    documents.try_for_each(|document| check_version(document.as_table()))
}

/// Cuts the text before each version that follows a table: there `cat` has begun another file.
fn joined_files(text: &str) -> Vec<Range<usize>> {
    let mut has_table = false;
    cut(text, 0..text.len(), |line| {
        has_table |= line.starts_with('[');
        has_table && line.split_once('=').is_some_and(|(key, _)| key.trim() == "version")
    })
}

/// Cuts the text before each line that looks like a table's header, or like one that lost its bracket.
fn sections(text: &str, file: Range<usize>) -> Vec<Range<usize>> {
    cut(text, file, |line| line.starts_with('[') || line.starts_with("device."))
}

/// `starts_piece` sees each line folded.
fn cut(text: &str, range: Range<usize>, mut starts_piece: impl FnMut(&str) -> bool) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let (mut start, mut end) = (range.start, range.start);
    for line in text[range].split_inclusive('\n') {
        if starts_piece(&folded(line)) {
            pieces.push(start..end);
            start = end;
        }
        end += line.len();
    }
    pieces.push(start..end);
    pieces
}

/// The values of `name`, however it is spelt.
fn values_of<'a>(table: &'a dyn TableLike, name: &str) -> impl Iterator<Item = &'a Item> {
    table.iter().filter(move |(key, _)| folded(key) == name).map(|(_, item)| item)
}

/// A file that states no version is of the first.
fn check_version(root: &dyn TableLike) -> Result<(), String> {
    match values_of(root, "version").next().map_or(Some(1), Item::as_integer) {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(format!("version {newer} is newer than this library reads ({VERSION})")),
        _ => Err(format!("version is not a whole number such as {VERSION}")),
    }
}

struct Reader<'a> {
    origin: &'a str,
    text: &'a str,
    /// Folded.
    device: &'a str,
    style: Style,
    section_start: usize,
    contents: Contents,
}

impl Reader<'_> {
    fn read_file(&mut self, file: Range<usize>) {
        let (text, earlier_entries, earlier_rates) =
            (self.text, self.contents.entries.len(), self.contents.rates);
        // A syntax error stops the TOML parser for good, so it then gets one table at a time.
        let is_sound = Document::parse(&text[file.clone()]).is_ok();
        for section in if is_sound { vec![file] } else { sections(text, file) } {
            self.section_start = section.start;
            match Document::parse(&text[section.clone()]) {
                Ok(document) => {
                    if let Err(fault) = check_version(document.as_table()) {
                        self.contents.entries.truncate(earlier_entries);
                        self.contents.rates = earlier_rates;
                        self.contents
                            .faults
                            .push(format!("{}: {fault}; the file is ignored", self.line(None)));
                        return;
                    }
                    self.visit_children(&[], document.as_table());
                }
                Err(error) => {
                    let is_glued = |line: &str| line.find("version =").is_some_and(|column| column > 0);
                    let is_joined = text[section].lines().any(is_glued);
                    let hint =
                        if is_joined { " (were files joined with no line end between them?)" } else { "" };
                    let place = self.line(error.span());
                    self.contents
                        .faults
                        .push(format!("{place}: {}{hint}; this table is ignored", error.message()));
                }
            }
        }
    }

    fn line(&self, span: Option<Range<usize>>) -> String {
        let offset = self.section_start + span.map_or(0, |span| span.start);
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", self.origin)
    }

    fn visit_children(&mut self, parents: &[&str], table: &dyn TableLike) {
        for (name, item) in table.iter() {
            let path = [parents, &[name]].concat();
            let keys: Vec<_> = path.iter().map(|&name| Key::new(name).to_string()).collect();
            let place = format!("{}: {}", self.line(table.key(name).and_then(Key::span)), keys.join("."));
            if let Err(fault) = self.visit(&path, item, &place) {
                self.contents.faults.push(format!("{place}: {fault}; ignored"));
            }
        }
    }

    fn visit(&mut self, path: &[&str], item: &Item, place: &str) -> Result<(), String> {
        let table = || item.as_table_like().ok_or(LAYOUT);
        let names: Vec<_> = path.iter().copied().map(folded).collect();
        match names.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["version"] => {}
            [other] if other != "device" => return Err(LAYOUT.into()),
            [_, device] if device != self.device => {}
            [_, _, style] if style != self.style.name() => {
                if !Style::ALL.map(Style::name).contains(&style) {
                    return Err("the style is not cpu or gpu".into());
                }
            }
            [_, _, _, "rates"] if self.contents.rates.is_some() => return Err("it stands twice".into()),
            [_, _, _, "rates"] => self.contents.rates = Some(rates(table()?)?),
            [_, _, _, kernel, letter] => {
                let precision = Precision::ALL.into_iter().find(|known| letter.chars().eq([known.letter()]));
                let precision = precision.ok_or("the precision is not s, d, c, z or h")?;
                let entries = &mut self.contents.entries;
                if entries.iter().any(|entry| entry.kernel == kernel && entry.precision == precision) {
                    return Err("it stands twice".into());
                }
                let shape = shape(table()?)?;
                entries.push(Tuned { kernel: kernel.into(), precision, shape, place: place.into() });
            }
            _ => self.visit_children(path, table()?),
        }
        Ok(())
    }
}

/// The values of a table that has each of these names once, and no other. `read` gives those that are `wanted`.
fn fields<T: Copy + Default, const N: usize>(
    table: &dyn TableLike,
    names: [&str; N],
    wanted: &str,
    read: fn(&Item) -> Option<T>,
) -> Result<[T; N], String> {
    if let Some((stranger, _)) = table.iter().find(|(name, _)| !names.contains(&folded(name).as_str())) {
        return Err(format!("{stranger} is not one of {}", names.join(", ")));
    }
    let mut values = [T::default(); N];
    for (value, name) in values.iter_mut().zip(names) {
        *value = match values_of(table, name).collect::<Vec<_>>()[..] {
            [item] => read(item).ok_or_else(|| format!("{name} is not {wanted}"))?,
            [] => return Err(format!("{name} is missing")),
            _ => return Err(format!("{name} stands twice")),
        };
    }
    Ok(values)
}

fn shape(table: &dyn TableLike) -> Result<Shape, String> {
    let read = |item: &Item| {
        item.as_integer().filter(|number| (1..=LARGEST_VALUE).contains(number)).map(|number| number as usize)
    };
    fields(table, Shape::FIELDS, &format!("a whole number from 1 to {LARGEST_VALUE}"), read)
        .map(Shape::from_values)
}

fn rates(table: &dyn TableLike) -> Result<Rates, String> {
    let read = |item: &Item| {
        item.as_float()
            .or(item.as_integer().map(|number| number as f64))
            .filter(|rate| (1e-3..=1e9).contains(rate))
    };
    fields(table, Rates::FIELDS, "a number from 0.001 to 1e9", read).map(Rates::from_values)
}
