//! Finding the shell in a Markdown document.

use std::borrow::Cow;

use bstr::ByteSlice;
use shared::markdown::{self, Fence, Item, Line, Lines, Reader};

const LANGUAGES: [&str; 4] = ["bash", "sh", "shell", "zsh"];

pub struct Block<'a> {
    /// `None` for a `` !`command` ``.
    pub fence: Option<Fence<'a>>,
    /// The line that `code` starts on.
    pub first_line: usize,
    /// Without the fence's indentation, and with LF endings.
    pub code: Cow<'a, [u8]>,
    pub ignored: bool,
}

#[derive(Default)]
pub struct Document<'a> {
    pub blocks: Vec<Block<'a>>,
    pub front_matter: Option<Lines<'a>>,
    /// The line of a fence that nothing closes, and that may hide blocks.
    pub unclosed: Option<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let mut lines = Lines::new(bytes);
        let mut document = Self { front_matter: lines.front_matter(), ..Self::default() };
        let mut ignored = false;
        for item in Reader::new(lines) {
            let fence = match item {
                Item::Line(line) => {
                    document.add_inline(&line, ignored);
                    ignored = is_ignore_comment(line.text)
                        || ignored && markdown::unquote(line.text).is_empty();
                    continue;
                }
                Item::Fence(fence) => fence,
                Item::Unclosed(fence) => {
                    document.unclosed = Some(fence.open.number);
                    fence
                }
            };
            if fence.is_language(&LANGUAGES) {
                let (first_line, code) = (fence.open.number + 1, code(&fence, bytes));
                document.blocks.push(Block { fence: Some(fence), first_line, code, ignored });
            }
            ignored = false;
        }
        document
    }

    fn add_inline(&mut self, line: &Line<'a>, ignored: bool) {
        let (text, mut at) = (line.text, 0);
        while let Some(next) = text[at..].find_byte(b'`') {
            let start = at + next;
            at = start + markdown::code_span(&text[start..]);
            // In `println!` and "Done!`x`" the mark belongs to the word before it.
            let is_command = text[..start].strip_suffix(b"!").is_some_and(|before| {
                !before.last().is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'\\')
            });
            if is_command && at > start + 2 && text[start + 1] != b'`' {
                let code = text[start + 1..at - 1].into();
                self.blocks.push(Block { fence: None, first_line: line.number, code, ignored });
            }
        }
    }
}

fn is_ignore_comment(text: &[u8]) -> bool {
    let Some(inner) = text.trim_ascii_end().strip_suffix(b"-->") else { return false };
    let text = markdown::unquote(inner);
    let words =
        markdown::list_item(text).unwrap_or(text).iter().filter(|b| !b.is_ascii_whitespace());
    words.map(u8::to_ascii_lowercase).eq(*b"<!--md-bash-lint:ignore")
}

fn code<'a>(fence: &Fence<'a>, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    if let Some(close) = fence.close.filter(|_| fence.prefix.is_empty()) {
        return shared::input::plain(&bytes[fence.open.end()..close.start]);
    }
    let mut code = vec![];
    for line in fence.body.clone() {
        let is_margin = |b: &&u8| b.is_ascii_whitespace() || **b == b'>' && fence.is_quoted();
        code.extend_from_slice(
            &line.text[line.text.iter().take(fence.prefix.len()).take_while(is_margin).count()..],
        );
        code.push(b'\n');
    }
    code.into()
}
