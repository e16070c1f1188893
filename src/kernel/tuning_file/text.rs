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
    // A byte-order mark overrides the encoding that is named.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Files that were joined have marks in the middle, and text from a web page has hard spaces.
    text.replace('\u{FEFF}', "").replace('\u{A0}', " ").replace("\r\n", "\n").replace('\r', "\n")
}
