//! Finding the shell in a Markdown document.
//!
//! ```text
//! block       = [ignore comment] (shell fence | "!" fence | bang span)
//! shell fence = a fence tagged bash, sh, shell or zsh: the agent copies it
//! "!" fence   = a fence tagged "!": Claude Code runs it as the skill loads
//! bang span   = "!`" command "`", in prose or in a fence with no tag: likewise
//! ```
//!
//! So the line ``Branch: !`git branch` `` holds one block, whose code is `git branch`.

use std::borrow::Cow;

use base::{Result, encoding};
use bstr::ByteSlice;
use markdown::{Fence, Item, Line, Lines, Reader};

const LANGUAGES: [&str; 4] = ["bash", "sh", "shell", "zsh"];

pub struct Block<'a> {
    pub kind: BlockKind<'a>,
    /// The line that `code` starts on.
    pub first_line: usize,
    /// Without the fence's indentation, and with LF endings.
    pub code: Cow<'a, [u8]>,
    pub is_ignored: bool,
}

pub enum BlockKind<'a> {
    ShellFence(Fence<'a>),
    BangFence,
    BangSpan,
}

/// Gives each block of `document` to `visit`, in order. Returns a warning if some may be hidden.
pub fn each<'a>(
    document: &'a [u8],
    mut visit: impl FnMut(Block<'a>) -> Result<()>,
) -> Result<Option<String>> {
    let mut lines = Lines::new(document);
    lines.front_matter();
    let (mut is_ignored, mut warning) = (false, None);
    for item in Reader::new(lines) {
        let fence = match item {
            Item::Line(line) => {
                bang_spans(line, is_ignored).try_for_each(&mut visit)?;
                let is_blank = markdown::unquote(line.text).is_empty();
                is_ignored = is_ignore_comment(line.text) || is_ignored && is_blank;
                continue;
            }
            Item::Fence(fence) => fence,
            Item::Unclosed(fence) => {
                let why = "a code fence is never closed, so no later one was read";
                warning = Some(format!("line {}: {why}", fence.open.number));
                // Its lines are about to come again, as prose.
                if fence.info.is_empty() {
                    continue;
                }
                fence
            }
        };
        let first_line = fence.open.number + 1;
        if fence.info.is_empty() {
            fence.body.flat_map(|line| bang_spans(line, is_ignored)).try_for_each(&mut visit)?;
        } else if fence.info == b"!" {
            let code = code(&fence, document);
            visit(Block { kind: BlockKind::BangFence, first_line, code, is_ignored })?;
        } else if fence.is_language(&LANGUAGES) {
            let code = code(&fence, document);
            visit(Block { kind: BlockKind::ShellFence(fence), first_line, code, is_ignored })?;
        }
        is_ignored = false;
    }
    Ok(warning)
}

fn bang_spans(line: Line<'_>, is_ignored: bool) -> impl Iterator<Item = Block<'_>> {
    let (text, mut end) = (line.text, 0);
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].find_byte(b'`')?;
            end = start + markdown::code_span(&text[start..]);
            // In "Done!`x`" the mark belongs to the word before it.
            let follows_bang = text[..start].strip_suffix(b"!").is_some_and(|before| {
                !before.last().is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'\\')
            });
            if follows_bang && end > start + 2 && text[start + 1] != b'`' {
                let (kind, code) = (BlockKind::BangSpan, text[start + 1..end - 1].into());
                return Some(Block { kind, first_line: line.number, code, is_ignored });
            }
        }
    })
}

fn is_ignore_comment(text: &[u8]) -> bool {
    let Some(inner) = text.trim_ascii_end().strip_suffix(b"-->") else { return false };
    let text = markdown::unquote(inner);
    let text = markdown::list_item(text).unwrap_or(text);
    let letters = text.iter().filter(|b| !b.is_ascii_whitespace()).map(u8::to_ascii_lowercase);
    letters.eq(*b"<!--md-bash-lint:ignore")
}

fn code<'a>(fence: &Fence<'a>, document: &'a [u8]) -> Cow<'a, [u8]> {
    if let Some(close) = fence.close.filter(|_| fence.prefix.is_empty()) {
        return encoding::plain(&document[fence.open.end()..close.start]);
    }
    let is_margin = |b: &&u8| b.is_ascii_whitespace() || **b == b'>' && fence.is_quoted();
    let mut code = vec![];
    for line in fence.body.clone() {
        let margin = line.text.iter().take(fence.prefix.len()).take_while(is_margin).count();
        code.extend_from_slice(&line.text[margin..]);
        code.push(b'\n');
    }
    code.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(document: &str, expected: &str) {
        let mut found = vec![];
        let note = |block: Block| {
            found.push(format!("{} {}", block.first_line, block.code.trim_ascii().as_bstr()));
            Ok(())
        };
        each(document.as_bytes(), note).unwrap();
        assert_eq!(found.join(", "), expected, "{document}");
    }

    #[test]
    fn blocks() {
        check("```bash\na\n```\n", "2 a");
        check("> 1. ~~~sh\n>    a\n>    ~~~\n", "2 a");
        check("```!\na\n```\n", "2 a");
        check("Now !`a`, and !`b`.\n", "1 a, 1 b");
        check("```\nNow: !`a`\n```\n", "2 a");
        check("```\nNow: !`a`\n", "2 a");
        check("Done!`a` and `b` and \\!`c`\n", "");
        check("```js\n!`a`\n```\n", "");
        check("---\nname: !`a`\n---\n", "");
    }
}
