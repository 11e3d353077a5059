//! What counts as part of a word: in any script, and in the shell.

/// Whether `c` is a combining mark.
pub fn is_mark(c: char) -> bool {
    // The standard library shows its table of marks in one place only: `escape_debug` escapes a
    // mark that begins a string, and leaves one that follows a letter.
    c >= '\u{300}' && c.escape_debug().len() > 1 && format!("a{c}").escape_debug().count() == 2
}

/// Whether `c` may stand in a word of a slug.
pub fn is_slug_char(c: char) -> bool {
    c.is_alphanumeric() || is_mark(c)
}

pub fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether `name` can name a shell variable.
pub fn is_identifier(name: &[u8]) -> bool {
    name.first().is_some_and(|b| !b.is_ascii_digit()) && name.iter().all(|&b| is_identifier_byte(b))
}

/// Whether `word` is one of the space-separated `names`.
pub fn is_one_of(word: &[u8], names: &str) -> bool {
    names.as_bytes().split(|&b| b == b' ').any(|name| name == word)
}
