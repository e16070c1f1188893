//! Words as people type them, in settings, in the tuning file and to the tool.

/// The form in which words are compared: in lower case, with single spaces between them.
pub fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
