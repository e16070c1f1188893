//! Undoes what editors do to a text file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Room for a hundred devices. More means that the path names something else.
const MOST_BYTES: u64 = 4 << 20;

pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 == MOST_BYTES {
        return Err(io::Error::other("it is too large to be a tuning file"));
    }
    Ok(decode(&bytes))
}

/// Accepts UTF-8 or UTF-16, a byte-order mark, and any line ends.
pub(super) fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    // Files that were joined have marks in the middle, and text from a web page has hard spaces.
    text.replace('\u{FEFF}', "").replace('\u{A0}', " ").replace("\r\n", "\n").replace('\r', "\n")
}
