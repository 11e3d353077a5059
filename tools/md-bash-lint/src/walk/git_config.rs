//! Reading the text of one of git's configuration files.
//!
//! ```text
//! file    = { header | setting | comment | white space }
//! header  = "[" section [ '"' subsection '"' ] "]"
//! setting = key [ "=" value ] NEWLINE
//! value   = { text | '"' text '"' | "\" byte }    "\" before a newline continues the value
//! comment = ("#" | ";") text NEWLINE              not inside quotes
//! ```
//!
//! Sections and keys may be in any letter case. `[Core] excludesFile = "~/my ignore" # mine` has
//! one setting: the section is `core`, the key `excludesfile`, and the value `~/my ignore`.

use base::encoding;
use bstr::ByteSlice;

#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    section: &'a [u8],
    pub subsection: &'a [u8],
}

pub struct Setting<'a> {
    pub header: Header<'a>,
    key: &'a [u8],
    pub value: Vec<u8>,
}

impl Setting<'_> {
    pub fn is(&self, section: &str, key: &str) -> bool {
        self.header.section.eq_ignore_ascii_case(section.as_bytes())
            && self.key.eq_ignore_ascii_case(key.as_bytes())
    }
}

/// The settings that have a value, in order. A line that git would refuse is passed over.
pub fn settings(text: &[u8]) -> impl Iterator<Item = Setting<'_>> {
    let (mut rest, mut header) = (encoding::without_bom(text), Header::default());
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_ascii_start();
            if *rest.first()? == b'[' {
                header = take_header(&mut rest);
                continue;
            }
            let in_key = |b: &&u8| b.is_ascii_alphanumeric() || **b == b'-';
            let (key, after) = rest.split_at(rest.iter().take_while(in_key).count());
            if let Some(value) = after.trim_start_with(|c| c == ' ' || c == '\t').strip_prefix(b"=")
            {
                rest = value;
                return Some(Setting { header, key, value: take_value(&mut rest) });
            }
            rest = after.split_once_str("\n")?.1;
        }
    })
}

/// Takes `[section "subsection"]` off `rest`.
fn take_header<'a>(rest: &mut &'a [u8]) -> Header<'a> {
    let mut in_quotes = false;
    let end = rest.iter().position(|&byte| {
        in_quotes ^= byte == b'"';
        byte == b'\n' || byte == b']' && !in_quotes
    });
    let inside = &rest[1..end.unwrap_or(rest.len())];
    *rest = end.map_or(b"", |end| &rest[end + 1..]);
    let (section, quoted) = inside.split_once_str("\"").unwrap_or((inside, b""));
    Header {
        section: section.trim_ascii(),
        subsection: quoted.strip_suffix(b"\"").unwrap_or(quoted),
    }
}

/// Takes a value off `rest`, up to its comment or the end of its last line.
fn take_value(rest: &mut &[u8]) -> Vec<u8> {
    // White space at the end counts only if it is quoted, so `length` stops short of any other.
    let (mut value, mut length, mut in_quotes) = (vec![], 0, false);
    loop {
        *rest = match *rest {
            [] | [b'\n', ..] => break,
            [b'#' | b';', ..] if !in_quotes => break,
            [b'\\', b'\n', after @ ..] | [b'\\', b'\r', b'\n', after @ ..] => after,
            [b'"', after @ ..] => {
                in_quotes = !in_quotes;
                after
            }
            [space, after @ ..] if space.is_ascii_whitespace() && !in_quotes => {
                value.extend((length > 0).then_some(space));
                after
            }
            [b'\\', escaped, after @ ..] => {
                value.push(match escaped {
                    b'n' => b'\n',
                    b't' => b'\t',
                    other => *other,
                });
                length = value.len();
                after
            }
            [byte, after @ ..] => {
                value.push(*byte);
                length = value.len();
                after
            }
        };
    }
    value.truncate(length);
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let show = |Setting { header, key, value }| {
            let name = bstr::join(".", [header.section, header.subsection, key]);
            format!("{}={}", name.as_bstr(), value.as_bstr())
        };
        assert_eq!(settings(text.as_bytes()).map(show).collect::<Vec<_>>(), expected, "{text}");
    }

    #[test]
    fn settings_are_read_as_git_reads_them() {
        check("[a]\n\tb = c d \n[e]\nf=g", &["a..b=c d", "e..f=g"]);
        check("\u{feff}[a] b = c\r\n", &["a..b=c"]);
        check("[a \"x]/y\"]\nb = c", &["a.x]/y.b=c"]);
        check("[a]\n# b = c\nswitch\nd = e ; f = g\nh =", &["a..d=e", "a..h="]);
        check("[a]\nb = \" #c \" \\\"d\\\\", &["a..b= #c  \"d\\"]);
        check("[a]\nb = c\\\n[d]\ne = f", &["a..b=c[d]", "a..e=f"]);
        check("[", &[]);
    }
}
