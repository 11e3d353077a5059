//! A field: a name, a colon and a value, in any emphasis. These are all the same:
//!
//! ```text
//! Owner: ann     **Owner**: ann     **Owner:** ann     _Owner: ann_     `Owner`： ann
//! ```

use bstr::ByteSlice;

/// In characters, with its emphasis. A colon that comes later is part of a sentence.
const LONGEST_NAME: usize = 40;

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a [u8],
    pub value: &'a [u8],
    /// Whether it opens with `*`, `_` or a backtick.
    pub is_emphasised: bool,
}

impl<'a> Field<'a> {
    /// A look for either colon, by its first byte, which settles most lines.
    pub fn may_be_in(text: &[u8]) -> bool {
        text.find_byteset([b':', "：".as_bytes()[0]]).is_some()
    }

    /// The field that `text` is, which has no bullet.
    pub fn of(text: &'a [u8]) -> Option<Self> {
        if !Self::may_be_in(&text[..text.len().min(4 * LONGEST_NAME)]) {
            return None;
        }
        let mut start = text.char_indices().take(LONGEST_NAME + 1);
        let (name_end, value_start, _) = start.find(|(.., c)| matches!(c, ':' | '：'))?;
        let label = text[..name_end].trim_with(char::is_whitespace);
        let name = label.trim_with(is_emphasis);
        let opened = label.len() - label.trim_start_with(is_emphasis).len();
        // A name may go on after its emphasis: `**Owner** (new): ann`.
        let closed = label[opened..].iter().filter(|byte| label[..opened].contains(byte)).count();
        // What the name leaves open closes after the colon, or else after the value.
        let open = opened.saturating_sub(closed);
        let rest = &text[value_start..];
        let after_colon =
            rest.iter().take(open).take_while(|b| is_emphasis(char::from(**b))).count();
        let rest = rest[after_colon..].trim_with(char::is_whitespace);
        let marks = rest.iter().rev().take(open - after_colon);
        let at_end = marks.take_while(|b| is_emphasis(char::from(**b))).count();
        let value = rest[..rest.len() - at_end].trim_with(char::is_whitespace);
        (!name.is_empty()).then_some(Self {
            name: name.trim_with(char::is_whitespace),
            value,
            is_emphasised: opened > 0,
        })
    }
}

fn is_emphasis(c: char) -> bool {
    matches!(c, '*' | '_' | '`')
}

#[test]
fn emphasis_is_no_part_of_a_field() {
    for (text, expected) in [
        ("Owner: ann", "Owner=ann"),
        ("**Owner**: **ann**", "Owner=**ann**"),
        ("**Owner:** ann", "Owner=ann"),
        ("_Owner: `ann`_", "Owner=`ann`"),
        ("**_Owner: a_b_**", "Owner=a_b"),
        ("`Owner`：ann", "Owner=ann"),
        ("*Owner : *", "Owner="),
        ("**Owner** (new): `ann`", "Owner** (new)=`ann`"),
        (": ann", "none"),
        ("A sentence that runs on for longer than any name does: ann", "none"),
    ] {
        let show = |field: Field| format!("{}={}", field.name.as_bstr(), field.value.as_bstr());
        assert_eq!(Field::of(text.as_bytes()).map_or("none".into(), show), expected, "{text}");
    }
}
