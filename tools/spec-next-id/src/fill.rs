//! Filling in `{{number}}`, `{{title}}` and `{{date}}`.

use bstr::ByteSlice;

pub struct Values {
    pub number: String,
    pub title: String,
    pub date: String,
}

/// `text` with its fields filled in. Other braces stay, and a value is not searched again.
pub fn fill(text: &[u8], values: &Values) -> Vec<u8> {
    let mut pieces = text.split_str("{{");
    let mut filled = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let field = piece.split_once_str("}}").and_then(|(name, rest)| {
            let value = match name.trim_ascii().to_ascii_lowercase().as_slice() {
                b"number" => &values.number,
                b"title" => &values.title,
                b"date" => &values.date,
                _ => return None,
            };
            Some([value.as_bytes(), rest])
        });
        field.unwrap_or([b"{{", piece]).into_iter().for_each(|part| filled.extend_from_slice(part));
        // A long title in many fields must not exhaust memory. The write will refuse this size.
        if filled.len() as u64 > base::MAX_BYTES {
            break;
        }
    }
    filled
}

/// `Use postgres` for `use-postgres`.
pub fn title_of(slug: &str) -> String {
    let words = slug.replace(['-', '_'], " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[test]
fn only_the_three_fields_are_filled() {
    let values =
        Values { number: "003".into(), title: "Use {{date}}".into(), date: "2026-03-01".into() };
    for (text, expected) in [
        ("# {{number}}. {{ Title }}\r\n{{date}}", "# 003. Use {{date}}\r\n2026-03-01"),
        ("{{other}} {{date} {{", "{{other}} {{date} {{"),
    ] {
        assert_eq!(fill(text.as_bytes(), &values).as_bstr(), expected);
    }
}
