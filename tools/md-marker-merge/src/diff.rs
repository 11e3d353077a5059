//! The lines that a merge would change, for `--check --text`, as a unified diff without context.
//!
//! ```text
//! --- AGENTS.md
//! +++ AGENTS.md
//! @@ -2 +2 @@
//! -Run make check.
//! +Run make test.
//! ```

use base::text;
use bstr::ByteSlice;

use crate::flags::STDOUT;

/// The most old lines, and the most new ones, that are compared and shown for one file.
const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 1000;

/// Lines that go and the lines that take their place.
struct Hunk<'a> {
    /// How many lines come before these in the old file, and in the new.
    old_before: usize,
    new_before: usize,
    removed: &'a [&'a [u8]],
    added: &'a [&'a [u8]],
}

pub fn unified(file: &str, old: &[u8], new: &[u8]) -> String {
    let Changed { lines_before, old, new } = Changed::between(old, new);
    let [old_lines, new_lines] =
        [old, new].map(|side| side.lines_with_terminator().take(MOST_LINES).collect::<Vec<_>>());
    let mut out = format!("--- {0}\n+++ {0}\n", text::one_line(file));
    for hunk in hunks(&old_lines, &new_lines) {
        let old_range = range(lines_before + hunk.old_before, hunk.removed.len());
        let new_range = range(lines_before + hunk.new_before, hunk.added.len());
        out += &format!("@@ -{old_range} +{new_range} @@\n");
        out.extend(hunk.removed.iter().map(|line| shown('-', line)));
        out.extend(hunk.added.iter().map(|line| shown('+', line)));
    }
    if [old, new].iter().any(|side| side.lines().nth(MOST_LINES).is_some()) {
        out +=
            &format!("(only {MOST_LINES} lines were compared; {STDOUT} prints the whole file)\n");
    }
    out
}

/// Two files without the lines that they share at the start and at the end.
struct Changed<'a> {
    lines_before: usize,
    old: &'a [u8],
    new: &'a [u8],
}

impl<'a> Changed<'a> {
    fn between(old: &'a [u8], new: &'a [u8]) -> Self {
        let shared_length = |(old, new): (&[u8], &[u8])| (old == new).then_some(old.len());
        let lines = <[u8]>::lines_with_terminator;
        let start: usize = lines(old).zip(lines(new)).map_while(shared_length).sum();
        let lines_before = lines(&old[..start]).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end: usize = lines(old).rev().zip(lines(new).rev()).map_while(shared_length).sum();
        Self { lines_before, old: &old[..old.len() - end], new: &new[..new.len() - end] }
    }
}

/// What lies between the lines of a longest common subsequence.
fn hunks<'a>(old: &'a [&'a [u8]], new: &'a [&'a [u8]]) -> Vec<Hunk<'a>> {
    // `common[i][j]` is how many lines `old[i..]` and `new[j..]` can keep.
    let mut common = vec![vec![0_u16; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            common[i][j] = if old[i] == new[j] {
                common[i + 1][j + 1] + 1
            } else {
                common[i + 1][j].max(common[i][j + 1])
            };
        }
    }
    let (mut hunks, mut i, mut j) = (vec![], 0, 0);
    while i < old.len() || j < new.len() {
        let (old_before, new_before) = (i, j);
        while old.get(i) != new.get(j) {
            let removes = j == new.len() || i < old.len() && common[i + 1][j] >= common[i][j + 1];
            if removes { i += 1 } else { j += 1 }
        }
        let (removed, added) = (&old[old_before..i], &new[new_before..j]);
        if !removed.is_empty() || !added.is_empty() {
            hunks.push(Hunk { old_before, new_before, removed, added });
        }
        (i, j) = (old.len().min(i + 1), new.len().min(j + 1));
    }
    hunks
}

/// A hunk's lines as diff(1) gives them: the first and the count, or for none the line before.
fn range(before: usize, count: usize) -> String {
    match count {
        0 => format!("{before},0"),
        1 => format!("{}", before + 1),
        _ => format!("{},{count}", before + 1),
    }
}

fn shown(sign: char, line: &[u8]) -> String {
    let text = text::clip(&line.lines().next().unwrap_or_default().to_str_lossy(), LONGEST_LINE);
    let escaped: Vec<_> = text.split('\t').map(text::one_line).collect();
    let note = if line.ends_with(b"\n") { "" } else { "\\ No newline at end of file\n" };
    format!("{sign}{}\n{note}", escaped.join("\t"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        let diff = unified("f", old.as_bytes(), new.as_bytes());
        assert_eq!(diff, format!("--- f\n+++ f\n{expected}"));
    }

    #[test]
    fn only_the_lines_that_change_are_shown() {
        check("a\nb\nc\n", "a\nB\nc\n", "@@ -2 +2 @@\n-b\n+B\n");
        check("a\nb\nc\n", "A\nb\nC\nD\n", "@@ -1 +1 @@\n-a\n+A\n@@ -3 +3,2 @@\n-c\n+C\n+D\n");
        check("", "a\n", "@@ -0,0 +1 @@\n+a\n");
        check("a\na\n", "a\n", "@@ -2 +1,0 @@\n-a\n");
        check("a\r\n", "\t\x1b\r\n", "@@ -1 +1 @@\n-a\n+\t\\u{1b}\n");
        check("a", "a\n", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n");
    }
}
