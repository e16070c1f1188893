//! The words that users type into variables.

/// A variable's value, unless it is empty.
pub fn word(name: &str) -> Option<String> {
    Some(folded(&std::env::var_os(name)?.to_string_lossy())).filter(|word| !word.is_empty())
}

/// The form in which words are compared: in lower case, with single spaces between them.
pub fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
