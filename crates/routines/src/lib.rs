//! Reads `routines.toml`, whose opening comment explains every key. Nothing here is linked into the library.
//!
//! The library's build script takes its C exports from [`exports`]. The tool's build script writes the tool's
//! table, `examples/c-suite-table.rs` writes the C suite's, and CLBlast's build script checks its calls.

mod exports;
mod function;
mod row;
mod table;

pub use exports::exports;
pub use function::{Argument, Function, Precision, functions};
pub use row::{Batching, Operand, Parameter, Routine, SIZES, Storage, Trait, Use};
pub use table::routines;

/// `transA` becomes `TransA`.
pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The items with commas between them.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
