//! `MARKDOWN`: a stack in few enough words to keep in an agent's context.

use base::text;

use crate::list::{members, split_remark};
use crate::stack::Stack;

/// A plan that has been read.
#[derive(Clone)]
pub struct Plan {
    /// The id of its feature, unless it was given by `--from`.
    pub feature: Option<String>,
    /// From the project root; none for standard input.
    pub path: Option<String>,
    pub stack: Stack,
}

/// The most characters of a field. The plan is named, for whoever wants the rest.
const LONGEST_FIELD: usize = 240;
const LONGEST_RECENT_ITEM: usize = 48;

/// `text` cut to `most` characters, with no code span left open, and with nothing read as emphasis.
fn clip_and_escape(text: &str, most: usize) -> String {
    let mut clipped = text::clip(text, most);
    if clipped != text && clipped.matches('`').count() % 2 == 1 {
        clipped.push('`');
    }
    if clipped.contains(['*', '_']) { escape_emphasis(&clipped) } else { clipped }
}

/// Formatters rewrite emphasis in their own style, which the next merge would undo. So `@acme/*`
/// becomes `@acme/\*`, while code spans and `snake_case` stay as they are.
fn escape_emphasis(text: &str) -> String {
    let (mut escaped, mut in_code) = (String::new(), false);
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let in_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        in_code ^= c == '`';
        if (c == '*' || c == '_' && !in_word) && !in_code && !before.ends_with('\\') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// `text` up to its first remark, for where there is little room.
fn before_remark(text: &str) -> &str {
    let starts_remark = |&(at, c): &(usize, char)| match c {
        '（' | '；' | '。' => true,
        ';' | '.' => text[at + 1..].starts_with(' '),
        ' ' => ["(", "— ", "– ", "- "].iter().any(|mark| text[at + 1..].starts_with(mark)),
        _ => false,
    };
    let end = text.char_indices().skip(1).find(starts_remark).map(|(at, _)| at);
    &text[..end.unwrap_or(text.len())]
}

/// A dependency without its description.
fn name(dependency: &str) -> &str {
    before_remark(split_remark(dependency).map_or(dependency, |(name, _)| name))
}

fn dependencies(stack: &Stack) -> Option<String> {
    let whole = stack.dependencies.join(", ");
    let short = || stack.dependencies.iter().map(|item| name(item)).collect::<Vec<_>>().join(", ");
    (!whole.is_empty())
        .then(|| if whole.chars().count() <= LONGEST_FIELD { whole } else { short() })
}

/// What a feature uses, in a few words.
fn summary(stack: &Stack) -> String {
    let [language, database] = [&stack.language, &stack.database]
        .map(|field| field.as_deref().map(|text| before_remark(members(text).unwrap_or(text))));
    let names = stack.dependencies.iter().take(3).map(|item| name(item));
    let used = language.into_iter().chain(names).chain(database);
    used.map(|item| clip_and_escape(item, LONGEST_RECENT_ITEM)).collect::<Vec<_>>().join(", ")
}

/// `plan` in full, and a line for each of the `recent` ones.
pub fn markdown(plan: &Plan, recent: &[Plan]) -> String {
    let stack = &plan.stack;
    let fields = [
        ("Language", stack.language.clone()),
        ("Dependencies", dependencies(stack)),
        ("Storage", stack.database.clone()),
        ("Testing", stack.testing.clone()),
        ("Platform", stack.platform.clone()),
        ("Project type", stack.project_type.clone()),
    ];
    // A plan often states only what its feature adds, so this must not read as the project's stack.
    let heading = match &plan.feature {
        Some(id) => format!("## Technology of feature {}", code(id)),
        None => "## Technology of one plan".to_owned(),
    };
    let mut lines = vec![heading, String::new()];
    lines.extend(plan.path.as_ref().map(|path| format!("- Plan: {}", code(path))));
    lines.extend(fields.into_iter().filter_map(|(label, value)| {
        Some(format!("- {label}: {}", clip_and_escape(&value?, LONGEST_FIELD)))
    }));
    if !recent.is_empty() {
        lines.extend(["", "Recent features:", ""].map(String::from));
        lines.extend(recent.iter().map(|plan| {
            let (id, uses) = (plan.feature.as_deref().unwrap_or_default(), summary(&plan.stack));
            format!("- {}{}{uses}", code(id), if uses.is_empty() { "" } else { ": " })
        }));
    }
    lines.join("\n")
}

fn code(name: &str) -> String {
    format!("`{}`", text::one_line(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_fitted() {
        for (text, expected) in [
            ("@acme/*, __init__", r"@acme/\*, \_\_init\_\_"),
            (r"a_b, `*_c`, \*", r"a_b, `*_c`, \*"),
            ("a `very long name of a crate`", "a `very long name o…`"),
        ] {
            assert_eq!(clip_and_escape(text, 20), expected);
        }
    }
}
