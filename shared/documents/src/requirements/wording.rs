//! What a text says, however it is laid out. These have one wording:
//!
//! ```text
//! - [ ] **FR-001**: Rows load          | FR-001 | Rows load in < 1.5 s. |
//!   in < 1.5 s
//! ```

use bstr::ByteSlice;
use markdown::Blocks;

/// The signs that are a part of what is said. All others only lay it out.
const SIGNS: &str = "<>=≤≥≠±+%$€£¥";

/// The letters, digits and signs of `markdown`, in lower case, without comments and code fences.
pub fn wording(markdown: &[u8]) -> String {
    let (mut wording, mut blocks) = (String::new(), Blocks::new(markdown));
    while let Some(block) = blocks.read() {
        let content = match (block.kind, block.content) {
            (markdown::Kind::Rule | markdown::Kind::Underline, _) => continue,
            (_, [b'[', b' ' | b'x' | b'X', b']', rest @ ..]) => rest,
            (_, content) => content,
        };
        for (_, end, c) in content.char_indices() {
            let is_in_number =
                matches!(c, '.' | '-') && content.get(end).is_some_and(u8::is_ascii_digit);
            if base::word::is_slug_char(c) && c != '\u{fe0f}' || SIGNS.contains(c) || is_in_number {
                wording.extend(c.to_lowercase());
            }
        }
    }
    wording
}

#[test]
fn layout_is_no_part_of_a_wording() {
    let one = wording(b"- [ ] **FR-001**: Rows load\r\n  in < 1.5 s <!-- soon -->\n\n---");
    for same in ["| FR-001 | Rows load in < 1.5 s. |", "### FR-001 — rows load in <1.5s ✔️"] {
        assert_eq!(wording(same.as_bytes()), one, "{same}");
    }
    for other in ["> 1.5 s", "< 15 s", "< -1.5 s", "< 1.5 ms"] {
        assert_ne!(wording(format!("FR-001: Rows load in {other}").as_bytes()), one, "{other}");
    }
}
