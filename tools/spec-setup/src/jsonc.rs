//! JSON with comments and trailing commas, made plain without moving a byte.

use base::encoding;
use bstr::ByteSlice;

pub struct Blanked {
    /// The text, with spaces in place of its BOM, comments and trailing commas.
    pub json: Vec<u8>,
    pub trailing_commas: Vec<usize>,
}

pub fn blank(text: &[u8]) -> Blanked {
    let mut json = text.to_owned();
    let mut trailing_commas = vec![];
    let mut at = encoding::bom_len(text);
    json[..at].fill(b' ');
    // The last comma, while it follows a value and nothing follows it.
    let (mut comma, mut after_value) = (None, false);
    while at < text.len() {
        let (token, length) = Token::at_start_of(&text[at..]);
        match token {
            Token::Space => {}
            Token::Comment => {
                json[at..at + length].iter_mut().filter(|b| **b != b'\n').for_each(|b| *b = b' ')
            }
            Token::Comma => (comma, after_value) = (after_value.then_some(at), false),
            Token::Open => (comma, after_value) = (None, false),
            Token::Close => {
                trailing_commas.extend(comma.take());
                after_value = true;
            }
            Token::Other => (comma, after_value) = (None, true),
        }
        at += length;
    }
    trailing_commas.iter().for_each(|&at| json[at] = b' ');
    Blanked { json, trailing_commas }
}

/// The length of the string, comment or single byte that `text` starts with.
pub fn token_length(text: &[u8]) -> usize {
    Token::at_start_of(text).1
}

enum Token {
    Space,
    Comment,
    Comma,
    Open,
    Close,
    Other,
}

impl Token {
    /// The token that `text` starts with, and its length.
    fn at_start_of(text: &[u8]) -> (Self, usize) {
        match text {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => (Self::Space, 1),
            [b'/', b'/', ..] => (Self::Comment, text.find_byte(b'\n').unwrap_or(text.len())),
            [b'/', b'*', rest @ ..] => match rest.find("*/") {
                Some(length) => (Self::Comment, length + "/**/".len()),
                // It is left in place, for serde_json to report.
                None => (Self::Other, text.len()),
            },
            [b',', ..] => (Self::Comma, 1),
            [b'[' | b'{', ..] => (Self::Open, 1),
            [b']' | b'}', ..] => (Self::Close, 1),
            [b'"', ..] => {
                let mut at = 1;
                while at < text.len() && text[at] != b'"' {
                    at += if text[at] == b'\\' { 2 } else { 1 };
                }
                (Self::Other, text.len().min(at + 1))
            }
            _ => (Self::Other, 1),
        }
    }
}
