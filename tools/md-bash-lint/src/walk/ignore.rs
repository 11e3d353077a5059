//! What git ignores, read from `.gitignore` files and from those that `excludes` finds.
//!
//! ```text
//! line    = blank | "#" comment | ["!"] ["/"] segment { "/" segment } ["/"]
//! segment = "**" | { "*" | "?" | "[" ["!"] ranges "]" | "\" byte | byte }
//! ```
//!
//! A line with no `/` before its end applies at any depth, and one that ends in `/` only to
//! directories. The last line that matches decides, and `!` takes a path back. So
//! `vendor/*` and then `!vendor/ours` ignore `vendor/lib` and not `vendor/ours`.

use std::path::Path;
use std::rc::Rc;

use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;
use markdown::Lines;
use project::WorkTree;

use super::excludes;
use crate::limit;

pub const FILE_NAME: &str = ".gitignore";

struct Pattern {
    segments: Vec<Vec<u8>>,
    is_negated: bool,
    is_for_directories: bool,
}

/// The lines of one file.
#[derive(Clone)]
struct Source {
    patterns: Rc<[Pattern]>,
    /// How many names of `Ignored::directory` lead to the directory that they are for.
    depth: usize,
}

/// The patterns that hold in one directory.
#[derive(Clone, Default)]
pub struct Ignored {
    /// The outermost first.
    sources: Vec<Source>,
    /// The names that lead here from where reading began.
    directory: Vec<Rc<[u8]>>,
    /// The size of the files that `sources` came from.
    byte_count: usize,
}

impl Ignored {
    /// What the repository around `directory` says of it, not counting its own `.gitignore`.
    pub fn above(directory: &Path) -> Result<Self> {
        let directory = directory.canonicalize().map_err(|e| Error::io("read", directory, e))?;
        let Some(tree) = WorkTree::around(&directory) else { return Ok(Self::default()) };
        let excludes = excludes::files(&tree)?;
        let mut ignored =
            excludes.iter().try_fold(Self::default(), |all, file| all.with_file(file))?;
        let mut path = tree.top.clone();
        for name in directory.iter().skip(tree.top.iter().count()) {
            ignored = ignored.with_file(&path.join(FILE_NAME))?.inside(name.as_encoded_bytes());
            path.push(name);
        }
        Ok(ignored)
    }

    /// These patterns, and those of `file` if there is one.
    pub fn with_file(mut self, file: &Path) -> Result<Self> {
        if !input::is_file(file)? {
            return Ok(self);
        }
        let text = input::read_text(file)?;
        self.byte_count += text.len();
        limit::IGNORE_BYTES.check(self.byte_count).map_err(|e| e.at(file.display()))?;
        Ok(self.with_text(&text))
    }

    fn with_text(mut self, text: &[u8]) -> Self {
        let patterns = Lines::new(text).filter_map(|line| Pattern::parse(line.text)).collect();
        self.sources.push(Source { patterns, depth: self.directory.len() });
        self
    }

    /// Drops the patterns if they ignore any name here, as `*` or `.claude/*` does. Someone who
    /// types such a directory wants it read.
    pub fn unless_everything(self) -> Self {
        if self.ignores(b"\0", false) { Self::default() } else { self }
    }

    pub fn inside(&self, name: &[u8]) -> Self {
        let mut inside = self.clone();
        inside.directory.push(name.into());
        inside
    }

    /// Whether the entry `name` of this directory is ignored.
    pub fn ignores(&self, name: &[u8], is_directory: bool) -> bool {
        let verdict = self.sources.iter().rev().find_map(|source| {
            let directories = self.directory[source.depth..].iter().map(|name| &**name);
            let path: Vec<_> = directories.chain([name]).collect();
            source.patterns.iter().rfind(|pattern| pattern.matches(&path, is_directory))
        });
        verdict.is_some_and(|pattern| !pattern.is_negated)
    }
}

impl Pattern {
    fn parse(line: &[u8]) -> Option<Self> {
        let line = Some(line.trim_ascii_end()).filter(|l| !l.is_empty() && !l.starts_with(b"#"))?;
        let (is_negated, line) = line.strip_prefix(b"!").map_or((false, line), |rest| (true, rest));
        let is_for_directories = line.ends_with(b"/");
        let line = line.strip_suffix(b"/").unwrap_or(line);
        let mut segments = if line.contains(&b'/') { vec![] } else { vec![b"**".to_vec()] };
        segments.extend(line.split_str("/").filter(|s| !s.is_empty()).map(<[u8]>::to_vec));
        // `a/**` is all that is inside `a`, and not `a` itself.
        if line.ends_with(b"**") {
            segments.push(b"*".to_vec());
        }
        Some(Self { segments, is_negated, is_for_directories })
    }

    fn matches(&self, path: &[&[u8]], is_directory: bool) -> bool {
        let segment = |segments: &[Vec<u8>], name: &&[u8]| {
            wildcard(&segments[0], name, |byte| *byte == b'*', matching_length).then_some(1)
        };
        (is_directory || !self.is_for_directories)
            && wildcard(&self.segments, path, |segment| segment == b"**", segment)
    }
}

/// Whether `pattern`, read as a line of an ignore file at the top, matches all of `path`.
pub fn path_matches(pattern: &[u8], path: &[u8]) -> bool {
    let names: Vec<_> = path.split_str("/").filter(|name| !name.is_empty()).collect();
    Pattern::parse(&[b"/", pattern].concat()).is_some_and(|pattern| pattern.matches(&names, true))
}

/// Whether `pattern` matches all of `items`. A star stands for any run of items. Otherwise `take`
/// says how much of the pattern matches one item. After a mismatch, the last star takes one more.
fn wildcard<P, T>(
    pattern: &[P],
    items: &[T],
    is_star: impl Fn(&P) -> bool,
    take: impl Fn(&[P], &T) -> Option<usize>,
) -> bool {
    let (mut pattern, mut items, mut last_star) = (pattern, items, None);
    while let [item, later_items @ ..] = items {
        if pattern.first().is_some_and(&is_star) {
            pattern = &pattern[1..];
            last_star = Some((pattern, items));
        } else if let Some(length) = pattern.first().and_then(|_| take(pattern, item)) {
            (pattern, items) = (&pattern[length..], later_items);
        } else if let Some((after_star, [_, untaken @ ..])) = last_star {
            (pattern, items) = (after_star, untaken);
            last_star = Some((pattern, items));
        } else {
            return false;
        }
    }
    pattern.iter().all(is_star)
}

/// The length of the start of `pattern`, if that matches `byte`.
fn matching_length(pattern: &[u8], byte: &u8) -> Option<usize> {
    match pattern {
        [b'?', ..] => Some(1),
        [b'\\', escaped, ..] => (escaped == byte).then_some(2),
        [b'[', rest @ ..] => {
            let class = &rest[..rest.find_byte(b']')?];
            let negated = class.strip_prefix(b"!").or(class.strip_prefix(b"^"));
            let members = negated.unwrap_or(class);
            let in_range = |three: &[u8]| three[1] == b'-' && (three[0]..=three[2]).contains(byte);
            let is_member = members.windows(3).any(in_range) || members.contains(byte);
            (is_member != negated.is_some()).then_some(class.len() + 2)
        }
        _ => (pattern.first() == Some(byte)).then_some(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(lines: &str, path: &str, expected: bool) {
        let mut names: Vec<_> = path.trim_end_matches('/').split('/').collect();
        let name = names.pop().unwrap();
        let top = Ignored::default().with_text(lines.as_bytes());
        let ignored = names.iter().fold(top, |ignored, name| ignored.inside(name.as_bytes()));
        assert_eq!(
            ignored.ignores(name.as_bytes(), path.ends_with('/')),
            expected,
            "{lines} {path}"
        );
    }

    #[test]
    fn patterns() {
        check("build", "a/build/", true);
        check("/build", "a/build/", false);
        check("build/", "build", false);
        check("a/b", "x/a/b", false);
        check("**/a/b", "x/a/b", true);
        check("a/**/c", "a/c", true);
        check("a/**", "a/", false);
        check("a/**", "a/b/c", true);
        check("*.egg-info/", "x.egg-info/", true);
        check("[Bb]uil?", "Build", true);
        check("v[!0-9]", "v1", false);
        check("vendor/*\n!vendor/ours", "vendor/lib/", true);
        check("vendor/*\n!vendor/ours", "vendor/ours/", false);
        check("# a", "# a", false);
        check("\u{feff}\\#a  \r\n", "#a", true);
    }
}
