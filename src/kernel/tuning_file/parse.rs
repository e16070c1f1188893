//! Reads entries out of the text, so that a fault costs only the entry that holds it.

use std::ops::Range;

use toml_edit::{Document, Item, Key, TableLike};

use super::{Tuned, VERSION};
use crate::kernel::Shape;
use crate::model::{Precision, Style};

/// Far above any shape that a device can run, and low enough for products of fields not to overflow.
const LARGEST_VALUE: i64 = 1 << 14;

const LAYOUT: &str = "an entry is a table [device.\"NAME\".STYLE.KERNEL.PRECISION]";

#[derive(Debug, Default)]
pub struct Contents {
    pub entries: Vec<Tuned>,
    /// A sentence on each part that was ignored.
    pub faults: Vec<String>,
}

/// The entries for one device and style. `origin` names the text in messages.
pub fn parse(origin: &str, text: &str, device: &str, style: Style) -> Contents {
    let mut reader = Reader { origin, text, device, style, section_start: 0, contents: Contents::default() };
    // A syntax error stops the TOML parser for good, so it then gets one table at a time.
    let whole = Document::parse(text).is_ok().then_some(0..text.len());
    for section in whole.map_or_else(|| sections(text), |whole| vec![whole]) {
        reader.section_start = section.start;
        match Document::parse(&text[section]) {
            Ok(document) => {
                if let Err(fault) = check_version(document.as_table()) {
                    let faults = vec![format!("{origin}: {fault}; the file is ignored")];
                    return Contents { entries: Vec::new(), faults };
                }
                reader.visit_children(&[], document.as_table());
            }
            Err(error) => {
                let fault =
                    format!("{}: {}; this table is ignored", reader.line(error.span()), error.message());
                reader.contents.faults.push(fault);
            }
        }
    }
    reader.contents
}

/// Cuts the text before each line that looks like a table's header, or like one that lost its bracket.
fn sections(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with('[') || line.trim_start().starts_with("device.") {
            sections.push(start..end);
            start = end;
        }
        end += line.len();
    }
    sections.push(start..end);
    sections
}

/// A file that states no version is of the first.
pub fn check_version(root: &dyn TableLike) -> Result<(), String> {
    match root.get("version").map_or(Some(1), Item::as_integer) {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(format!("version {newer} is newer than this library reads ({VERSION})")),
        _ => Err(format!("version is not a whole number such as {VERSION}")),
    }
}

struct Reader<'a> {
    origin: &'a str,
    text: &'a str,
    device: &'a str,
    style: Style,
    section_start: usize,
    contents: Contents,
}

impl Reader<'_> {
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
        match *path {
            ["version"] => {}
            [other] if other != "device" => return Err(LAYOUT.into()),
            [_, device] if device.trim() != self.device => {}
            [_, _, style] if style != self.style.name() => {
                if !Style::ALL.map(Style::name).contains(&style) {
                    return Err("the style is not cpu or gpu".into());
                }
            }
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

fn shape(table: &dyn TableLike) -> Result<Shape, String> {
    if let Some((stranger, _)) = table.iter().find(|(name, _)| !Shape::FIELDS.contains(name)) {
        return Err(format!("{stranger} is not one of {}", Shape::FIELDS.join(", ")));
    }
    let mut values = [0; Shape::FIELDS.len()];
    for (value, name) in values.iter_mut().zip(Shape::FIELDS) {
        *value = match table.get(name).ok_or_else(|| format!("{name} is missing"))?.as_integer() {
            Some(number @ 1..=LARGEST_VALUE) => number as usize,
            _ => return Err(format!("{name} is not a whole number from 1 to {LARGEST_VALUE}")),
        };
    }
    Ok(Shape::from_values(values))
}
