//! Telling code fences from the lines around them.
//!
//! ```text
//! document = { line | fence }
//! fence    = prefix run [info] NEWLINE { line } close
//! prefix   = indentation { ">" } { list marker | "<tag>" }
//! run      = three or more backticks, or tildes
//! close    = a run of the same mark, as long or longer, alone or before a "</tag>"
//! ```
//!
//! A quoted fence also ends with its quote. A fence tagged `markdown`, `md`, `text` or nothing may
//! show another fence as an example, and that one takes a closing line for itself:
//!
//! ```text
//! Write this:     Item::Line
//! ~~~md           Item::Fence, whose body is the next three lines
//! ~~~sh           sets `reopened`
//! ls
//! ~~~             closes the example
//! ~~~             `close`
//! ~~~js           Item::Unclosed
//! a()             Item::Line, as is all that follows
//! ```

use bstr::ByteSlice;

use super::syntax::{list_item, unquote};
use super::{Line, Lines};

pub enum Item<'a> {
    Line(Line<'a>),
    Fence(Fence<'a>),
    /// A fence that nothing closes. All that follows it comes as plain lines.
    Unclosed(Fence<'a>),
}

pub struct Fence<'a> {
    pub open: Line<'a>,
    /// What stands before the fence on its line: indentation, `>`, a list marker, a tag.
    pub prefix: &'a [u8],
    /// The backticks or tildes.
    pub run: &'a [u8],
    pub info: &'a [u8],
    pub body: Lines<'a>,
    /// `None` where the end of a block quote or a list item ended it, or nothing did.
    pub close: Option<Line<'a>>,
    /// The body opens a fence just like this one: it is an example, or this one's end was lost.
    pub reopened: bool,
}

impl<'a> Fence<'a> {
    fn opened_by(open: Line<'a>, body: &Lines<'a>) -> Option<Self> {
        let text = open.text.trim_ascii_start();
        // Most lines are settled by their first byte.
        if !matches!(text.first()?, b'`' | b'~' | b'>' | b'<' | b'-' | b'*' | b'+' | b'0'..=b'9') {
            return None;
        }
        let mut rest = unquote(text);
        while let Some(item) = list_item(rest).or_else(|| after_tag(rest)) {
            rest = item;
        }
        let (run, info) = split_run(rest)?;
        let inline_code = run[0] == b'`' && info.contains(&b'`');
        let prefix = &open.text[..open.text.len() - rest.len()];
        let body = body.clone();
        (!inline_code).then_some(Self {
            open,
            prefix,
            run,
            info,
            body,
            close: None,
            reopened: false,
        })
    }

    /// The first word of the info string.
    fn language(&self) -> &'a [u8] {
        let mut words = self.info.split(|b| b" \t{},:.".contains(b));
        words.find(|word| !word.is_empty()).unwrap_or_default()
    }

    pub fn is_quoted(&self) -> bool {
        self.prefix.trim_ascii_start().starts_with(b">")
    }

    pub fn is_language(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.language().eq_ignore_ascii_case(name.as_bytes()))
    }

    /// Ends the fence, and gives the lines after it; `None` if it has no end. With `nesting`, a
    /// fence that its body opens takes a closing line for itself. With `in_items`, it also ends
    /// with the list item that it is in.
    fn find_end(&mut self, nesting: bool, in_items: bool) -> Option<Lines<'a>> {
        let (quoted, mut lines, mut depth) = (self.is_quoted(), self.body.clone(), 0);
        // Whether the body so far keeps the indentation of the fence.
        let mut is_aligned = true;
        loop {
            let before = lines.clone();
            let Some(line) = lines.next() else { return quoted.then_some(lines) };
            let text = line.text.trim_ascii_start();
            let is_outdented =
                !text.is_empty() && line.text.len() - text.len() + 2 <= self.prefix.len();
            let is_first = line.number == self.open.number + 1;
            let leaves_item = in_items && is_outdented && ends_item(text, is_aligned && !is_first);
            is_aligned &= !is_outdented;
            let is_outside = if quoted { !text.starts_with(b">") } else { leaves_item };
            if is_outside {
                lines = before;
            } else {
                let text = if quoted { unquote(text) } else { text };
                let Some((run, info)) = split_run(text) else { continue };
                if !run.starts_with(self.run)
                    || line.text.len() - text.len() >= self.prefix.len() + 4
                {
                    continue;
                }
                if !info.is_empty() && !info.starts_with(b"</") {
                    let opens = !info.contains(&b'`');
                    self.reopened |= opens && run == self.run;
                    depth += usize::from(opens && nesting);
                    continue;
                } else if depth > 0 {
                    depth -= 1;
                    continue;
                }
                self.close = Some(line);
            }
            self.body = self.body.clone().until(line.start);
            return Some(lines);
        }
    }
}

/// Whether a line that is indented less than its fence starts something new. Some people do not
/// indent the body at all, and there only a checkbox is sure to be no code.
fn ends_item(text: &[u8], body_is_indented: bool) -> bool {
    match list_item(text) {
        Some(item) => body_is_indented || matches!(item, [b'[', _, b']', ..]),
        None => body_is_indented && text.starts_with(b"##"),
    }
}

/// Splits a run of three or more backticks or tildes from what follows it.
fn split_run(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mark = *text.first().filter(|b| matches!(b, b'`' | b'~'))?;
    let (run, info) = text.split_at(text.iter().take_while(|&&b| b == mark).count());
    (run.len() >= 3).then(|| (run, info.trim_ascii()))
}

fn after_tag(text: &[u8]) -> Option<&[u8]> {
    let tag =
        text.strip_prefix(b"<").filter(|tag| tag.first().is_some_and(u8::is_ascii_alphabetic))?;
    Some(tag[tag.find_byte(b'>')? + 1..].trim_ascii_start())
}

/// A run of backticks that no line of `text` can close.
pub fn fence_for(text: &[u8]) -> String {
    let runs = Lines::new(text).filter_map(|line| split_run(line.text.trim_ascii_start()));
    let longest = runs.filter(|(run, _)| run[0] == b'`').map(|(run, _)| run.len()).max();
    "`".repeat(longest.unwrap_or(2) + 1)
}

pub struct Reader<'a> {
    pub(super) lines: Lines<'a>,
    /// Set after an unclosed fence: looking for the end of each later one would be quadratic.
    plain: bool,
    /// Cleared, for the same reason, once the fences inside an example have failed to pair up.
    nesting: bool,
    /// Whether a fence that is left open ends with its list item.
    in_items: bool,
}

impl<'a> Reader<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        Self { lines, plain: false, nesting: true, in_items: false }
    }

    /// A reader for prose, where a fence that lost its end must not hide the next list item.
    pub(super) fn of_prose(lines: Lines<'a>) -> Self {
        Self { in_items: true, ..Self::new(lines) }
    }

    /// A reader for a file that is not Markdown, and so has no fences.
    pub fn plain(lines: Lines<'a>) -> Self {
        Self { plain: true, ..Self::new(lines) }
    }

    /// Whether each fence so far has had an end of its own, so that no later line can move it.
    pub fn all_paired(&self) -> bool {
        self.nesting
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<Item<'a>> {
        let line = self.lines.next()?;
        let fence = if self.plain { None } else { Fence::opened_by(line, &self.lines) };
        let Some(mut fence) = fence else { return Some(Item::Line(line)) };
        // People show a fenced example inside a fence of the same length, and models follow them.
        let nesting = self.nesting && fence.is_language(&["markdown", "md", "text", ""]);
        let after = fence.find_end(nesting, self.in_items).or_else(|| {
            self.nesting = false;
            fence.find_end(false, self.in_items)
        });
        if let Some(after) = after {
            self.lines = after;
            return Some(Item::Fence(fence));
        }
        self.plain = true;
        Some(Item::Unclosed(fence))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `document`, `|` ends a line. A fence is shown as `info[body]`, with `?` if it has no
    /// closing line.
    #[track_caller]
    fn check(document: &str, expected: &str) {
        let text = document.replace('|', "\n");
        let show = |item| match item {
            Item::Line(line) => line.text.to_str_lossy().into_owned(),
            Item::Unclosed(fence) => format!("unclosed {}", fence.info.as_bstr()),
            Item::Fence(Fence { info, body, close, .. }) => {
                let body = bstr::join("|", body.map(|line| line.text));
                format!(
                    "{}[{}]{}",
                    info.as_bstr(),
                    body.as_bstr(),
                    if close.is_some() { "" } else { "?" }
                )
            }
        };
        let items: Vec<_> = Reader::new(Lines::new(text.as_bytes())).map(show).collect();
        assert_eq!(items.join(", "), expected, "{document}");
    }

    #[test]
    fn a_fence_opens_after_a_prefix() {
        check("a|```sh|b|```|c", "a, sh[b], c");
        check("1. ~~~sh|   b|   ~~~", "sh[   b]");
        check("<example>```sh|b|```</example>", "sh[b]");
        check("```a``` b|``c", "```a``` b, ``c");
    }

    #[test]
    fn a_fence_ends_at_its_own_kind_of_run_or_with_its_quote() {
        check("````sh|```|~~~~|`````", "sh[```|~~~~]");
        check("```sh|    ```|```", "sh[    ```]");
        check("> ```sh|> a|b", "sh[> a]?, b");
        check("```sh|a|~~~|b|~~~", "unclosed sh, a, ~~~, b, ~~~");
    }

    #[test]
    fn an_example_of_a_fence_takes_a_closing_line() {
        check("```md|```sh|a|```|```|b", "md[```sh|a|```], b");
        check("```md|```sh|a|```|b", "md[```sh|a], b");
        check("```js|```sh|a|```|b", "js[```sh|a], b");
    }

    #[test]
    fn a_new_fence_is_longer_than_any_in_its_text() {
        assert_eq!(fence_for(b"a ```` b\n~~~~"), "```");
        assert_eq!(fence_for(b"  ````sh\n```"), "`````");
    }
}
