//! Telling a document that is still a template from one that someone has written.

use base::encoding;
use bstr::ByteSlice;

/// A text without its spacing, which an editor may change by merely saving it.
pub(super) fn without_spacing(text: &[u8]) -> impl Iterator<Item = &u8> {
    encoding::without_bom(text).iter().filter(|byte| !byte.is_ascii_whitespace())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    encoding::without_bom(text).lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// Whether the first line is a title that still asks for the feature's name: `# Plan: [FEATURE]`.
pub(super) fn has_unfilled_title(text: &[u8]) -> bool {
    let title = lines(text).find(|line| line.starts_with(b"# ")).unwrap_or_default();
    ["[feature]", "[feature name]", "[feature_name]"]
        .iter()
        .any(|name| title.to_ascii_lowercase().contains_str(name))
}

/// Whether `text` is some version of a template, though perhaps not of `current`, the one that the
/// project has today. Templates are upgraded, and the copies made from them are not.
///
/// Its title must be unfilled, and so must one line in ten, which is far more than an author
/// overlooks. A text that holds every line of `current` was made from it and then added to.
pub(super) fn is_some_template(text: &[u8], current: Option<&[u8]>) -> bool {
    if !has_unfilled_title(text) {
        return false;
    }
    let present: std::collections::HashSet<_> = lines(text).take(MOST_LINES + 1).collect();
    let is_added_to =
        current.is_some_and(|current| lines(current).all(|line| present.contains(line)));
    let (count, unfilled) =
        (lines(text).count(), lines(text).filter(|line| has_fill_in(line)).count());
    count <= MOST_LINES && !is_added_to && unfilled >= count.min(2) && unfilled * 10 >= count
}

/// Whether `text` is `template` with something in place of `field`, and nothing else changed.
pub(super) fn is_only_filled_in(text: &[u8], template: &[u8], field: &str) -> bool {
    let Some((before, after)) = template.split_once_str(field) else { return false };
    let [text, before, after] =
        [text, before, after].map(|part| Vec::from_iter(without_spacing(part).copied()));
    // With nothing after the field, what was added could not be told from the value.
    !after.is_empty() && text.strip_prefix(&before[..]).is_some_and(|rest| rest.ends_with(&after))
}

/// No template is nearly this long.
const MOST_LINES: usize = 2000;

/// Whether a line has words in brackets that are no link, box or tag: `[DATE]`, `[e.g., Go]`.
fn has_fill_in(line: &[u8]) -> bool {
    line.split_str("[").skip(1).filter_map(|rest| rest.split_once_str("]")).any(
        |(inside, after)| {
            inside.len() > 3 && !inside.starts_with(b"US") && !after.starts_with(b"(")
        },
    )
}

#[test]
fn an_older_template_is_told_from_a_written_document() {
    let current = "# Plan: [FEATURE]\n\n**Date**: [DATE]\n";
    let written = format!("# Plan: [FEATURE]\n{}**Date**: [DATE]\n", "We draw tiles.\n".repeat(30));
    for (text, expected) in [
        ("# Plan: [FEATURE]\r\n\r\n**Started**: [DATE]\r\nFill this in.\r\n", true),
        ("# Plan: Maps\n\n**Started**: [DATE]\n", false),
        ("# Plan: [FEATURE]\n\n- [x] T001 [P] [US1] See [the map](map.md)\n", false),
        ("# Plan: [FEATURE]\n\n**Date**: [DATE]\nWe draw tiles.\n", false),
        (&written, false),
    ] {
        assert_eq!(is_some_template(text.as_bytes(), Some(current.as_bytes())), expected, "{text}");
    }
}
