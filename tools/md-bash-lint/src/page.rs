//! What a document is for, which decides some of the rules. The first row that fits decides:
//!
//! ```text
//! SKILL.md, or front matter with allowed-tools or argument-hint     Skill
//! README.md                                                         Reference
//! in commands/, or one level below it                               Skill
//! likewise in docs/ and its like, or titled as a reference          Reference
//! front matter with a description                                   Skill
//! anything else                                                     Steps
//! ```
//!
//! So `.claude/commands/docs/build.md` is a skill, although it is in `docs/`.

use std::path::Path;

use base::word::is_one_of;
use markdown::{Blocks, Kind, Lines};

use crate::shell::{Expansion, Script};

const REFERENCE_DIRECTORIES: &str = "doc docs examples reference references";
const REFERENCE_TITLE_WORDS: &str = "cheatsheet examples patterns reference snippets tutorial";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    /// A skill or slash command. The harness fills in its arguments before any shell sees them.
    Skill,
    /// A page to look things up in. Its blocks are fragments, which nobody runs one by one.
    Reference,
    /// Anything else is taken for steps that an agent runs.
    Steps,
}

impl Page {
    pub fn classify(path: &Path, document: &[u8]) -> Self {
        let front_matter = Lines::new(document).front_matter();
        let has_key = |key: &str| {
            front_matter.clone().into_iter().flatten().any(|l| l.text.starts_with(key.as_bytes()))
        };
        let is_named = |name: &str| path.file_stem().is_some_and(|s| s.eq_ignore_ascii_case(name));
        // Only the nearest directories tell: those further up may lie outside the project.
        let is_under = |names: &str, levels: usize| {
            let mut directories = path.iter().rev().skip(1).take(levels);
            directories.any(|name| is_one_of(name.as_encoded_bytes(), names))
        };
        let title = title(document).unwrap_or_default();
        let is_titled_as_reference = title
            .split(|b| !b.is_ascii_alphabetic())
            .any(|word| is_one_of(word, REFERENCE_TITLE_WORDS));

        if is_named("SKILL") || has_key("allowed-tools:") || has_key("argument-hint:") {
            Self::Skill
        } else if is_named("README") {
            Self::Reference
        } else if is_under("commands", 2) {
            Self::Skill
        } else if is_under(REFERENCE_DIRECTORIES, 2) || is_titled_as_reference {
            Self::Reference
        } else if has_key("description:") {
            Self::Skill
        } else {
            Self::Steps
        }
    }

    /// Whether the harness replaces this parameter with text, so that the shell never sees it.
    pub fn fills_in(self, script: &Script, expansion: &Expansion) -> bool {
        let name = script.text(&expansion.name);
        let is_braced = script.text(&expansion.span).starts_with(b"${");
        self == Self::Skill
            && match name {
                b"ARGUMENTS" => true,
                [b'0'..=b'9', ..] => !is_braced,
                _ => is_braced && is_one_of(name, crate::claude::facts::SKILL_VARIABLES),
            }
    }
}

/// The heading that a document opens with, in lower case.
fn title(document: &[u8]) -> Option<Vec<u8>> {
    let mut blocks = Blocks::new(document);
    loop {
        let block = blocks.read()?;
        match block.kind {
            Kind::Blank => {}
            Kind::Heading { .. } => return Some(block.content.to_ascii_lowercase()),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, document: &str, expected: Page) {
        assert_eq!(Page::classify(Path::new(path), document.as_bytes()), expected, "{path}");
    }

    #[test]
    fn pages() {
        check("skills/a/SKILL.md", "# API reference", Page::Skill);
        check(".claude/commands/docs/build.md", "", Page::Skill);
        check("p.md", "---\ndescription: Ship it\n---\n", Page::Skill);
        check("skills/a/references/hooks.md", "", Page::Reference);
        check("commands/README.md", "", Page::Reference);
        check("p.md", "\n# Hook Patterns\n", Page::Reference);
        check("p.md", "<!-- a -->\nAPI reference\n===\n", Page::Reference);
        check("p.md", "Build it.\n## Examples\n", Page::Steps);
        check("CLAUDE.md", "# Build", Page::Steps);
        check("/docs/work/app/p.md", "", Page::Steps);
    }
}
