//! The files that a task names. They need not exist yet, so only their names can tell.
//!
//! ```text
//! a file    src/rows.rs    `./web/(shop)/[id].tsx:12`    Cargo.toml    Makefile    .gitignore
//! two       src/{read,write}.rs
//! none      src/models/    /api/orders    Node.js    user.name    *.rs    https://example.com/a.md
//!           /openapi.json    GET /v1/feed.xml    `run 2> err.txt`
//! ```
//!
//! A name counts if its extension is a known one or, after a directory, looks like one.

use std::borrow::Cow;
use std::collections::BTreeSet;

use base::encoding::offset_in;
use base::word::is_one_of;

use super::id_list::MOST;
use crate::vocabulary::file::{
    BARE_NAMES, EXTENSIONS, HIDDEN_ENDINGS, HTTP_METHODS, LIBRARIES, SCRIPT_DIRS, WITH_VARIANTS,
};

const LONGEST_PATH: usize = 300;

/// The files in `text`, each once, in the order that they come.
pub fn named_in(text: &str) -> Vec<String> {
    let (mut files, mut seen) = (vec![], BTreeSet::new());
    let text = spaced(text);
    for word in text.split(ends_word).filter(|word| may_name_file(word)) {
        if is_operand(&text[..offset_in(text.as_bytes(), word.as_bytes())], word) {
            continue;
        }
        for choice in expand_braces(word) {
            // In a link, `[text](path)`, either part may name a file.
            let choice = if choice.contains(']') { choice.replace("](", ",") } else { choice };
            let paths = choice.split([',', ':', '#']).filter_map(file);
            files.extend(paths.filter(|file| seen.insert(file.clone())));
        }
        if files.len() >= MOST {
            break;
        }
    }
    files
}

/// Whether `word` is what a request asks for, or where a command's output goes.
fn is_operand(before: &str, word: &str) -> bool {
    let mut previous = before.trim_end_matches([' ', '`']).rsplit(ends_word);
    let previous = previous.next().unwrap_or_default();
    if word.starts_with('/') && is_one_of(previous.as_bytes(), HTTP_METHODS) {
        return true;
    }
    // Outside code, `Settings > app.json` is a menu.
    let is_in_code = || {
        before
            .bytes()
            .rev()
            .take(LONGEST_PATH)
            .take_while(|b| *b != b'\n')
            .filter(|b| *b == b'`')
            .count()
            % 2
            == 1
    };
    let operator = previous.trim_start_matches(['1', '2', '&']);
    matches!(operator, ">" | ">>" | "<") && is_in_code()
}

/// A quick look that settles most words.
fn may_name_file(word: &str) -> bool {
    let bytes = word.as_bytes();
    // Each of the bare names has `file` in it, or an E among capitals.
    let has_sign = |part: &[u8]| {
        matches!(
            part,
            [b'.' | b'/', ..] | [_, b'.' | b'/', _] | b"ile" | [b'A'..=b'Z', b'E', b'A'..=b'Z']
        )
    };
    bytes.len() <= LONGEST_PATH && bytes.windows(3).any(has_sign) && !is_url(word)
}

/// Whether `word` has a scheme, a port or a route's parameter: `http://`, `:3000/` or `/:id`.
fn is_url(word: &str) -> bool {
    word.match_indices(':').any(|(at, _)| {
        let (before, after) = (&word[..at], &word[at + 1..]);
        let after_port = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let has_port = after_port.len() < after.len() && after_port.starts_with('/');
        let is_parameter = before.ends_with('/') && before.starts_with('/');
        after.starts_with("//") || has_port && !before.contains('/') || is_parameter
    })
}

/// Chinese, Japanese and Korean put no space before or after a path. This puts one in place of
/// each run of their letters, unless a slash or an extension shows the run to be part of a name.
fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let is_unspaced = |c: char| c >= '\u{2e80}' && c.is_alphanumeric();
    let (mut spaced, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(is_unspaced) {
        let (before, from_run) = rest.split_at(start);
        rest = from_run.trim_start_matches(is_unspaced);
        let has_extension = matches!(rest.as_bytes(), [b'.', b'a'..=b'z', ..]);
        let is_name = has_extension || before.ends_with('/') && rest.starts_with(['/', '-', '_']);
        spaced
            .extend([before, if is_name { &from_run[..from_run.len() - rest.len()] } else { " " }]);
    }
    (spaced + rest).into()
}

fn ends_word(c: char) -> bool {
    match c {
        ' ' | '`' | '"' | '\'' | ';' | '|' | '=' => true,
        _ if c.is_ascii() => c.is_ascii_whitespace(),
        _ => !base::word::is_slug_char(c),
    }
}

/// `a.{h,c}` is `a.h` and `a.c`.
fn expand_braces(word: &str) -> Vec<String> {
    let braces = || {
        let (before, rest) = word.split_once('{')?;
        let (choices, after) = rest.split_once('}').filter(|(inside, _)| inside.contains(','))?;
        Some(choices.split(',').map(|choice| [before, choice, after].concat()).collect())
    };
    braces().unwrap_or_else(|| vec![word.to_owned()])
}

/// The path in `word`, in its plain form, if it is that of a file.
fn file(word: &str) -> Option<String> {
    let path = without_punctuation(word);
    let path =
        if path.contains('\\') { path.replace("\\_", "_").replace('\\', "/") } else { path.into() };
    let path = path.strip_prefix("./").unwrap_or(&path);
    let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
    // `<name>/a.md` has a placeholder, and `2>>err.txt` a redirection.
    let is_redirection = path.contains('>') && !path.contains('<');
    let is_address =
        path.starts_with('/') && directory.is_empty() && !name.starts_with(char::is_uppercase)
            || directory.starts_with("/.well-known");
    (!path.contains('*') && !is_redirection && !is_address && is_file_name(directory, name))
        .then(|| path.to_owned())
}

/// Takes off the brackets, emphasis and stops of the sentence around a path.
fn without_punctuation(word: &str) -> &str {
    let mut path = word.trim_end_matches(['.', ')', ']', '>', '*', '_', '!', '?', '~']);
    path = path.trim_start_matches("**").trim_start_matches('@');
    if word.ends_with('_') {
        path = path.strip_prefix('_').unwrap_or(path);
    } else if word.ends_with('*') {
        path = path.trim_start_matches('*');
    }
    // A bracket that the path does not close is the sentence's; those of `(shop)/[id].tsx` are not.
    for (open, close) in [('(', ')'), ('[', ']'), ('<', '>')] {
        if let Some((_, inside)) = path.rsplit_once(open).filter(|(_, rest)| !rest.contains(close))
        {
            path = inside;
        }
    }
    path
}

fn is_file_name(directory: &str, name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else {
        let last_directory = directory.rsplit('/').next().unwrap_or_default();
        let is_script = SCRIPT_DIRS.contains(&last_directory)
            && !name.is_empty()
            && !directory.starts_with(['/', '!']);
        return is_script || is_one_of(name.as_bytes(), BARE_NAMES);
    };
    let is_known = EXTENSIONS.binary_search(&extension).is_ok();
    if stem.is_empty() {
        // `.ts` is a kind of file and `.active` a class, but `.npmrc` is a file.
        return HIDDEN_ENDINGS.iter().any(|ending| extension.ends_with(ending));
    }
    if extension == "js" && is_one_of(stem.to_ascii_lowercase().as_bytes(), LIBRARIES) {
        return directory.starts_with(char::is_lowercase) && stem.starts_with(char::is_lowercase);
    }
    let looks_like_extension = extension.len() <= 12
        && extension.starts_with(|c: char| c.is_ascii_lowercase())
        && extension.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    // In `user.name/user.email` and `example.com/yaml.v3`, what stands first is no directory.
    let has_directory = !directory.is_empty() && !directory.trim_start_matches('.').contains('.');
    let is_variant = WITH_VARIANTS.contains(&stem);
    is_known || looks_like_extension && (has_directory || is_variant)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names() {
        assert!(EXTENSIONS.is_sorted());
        assert_eq!(named_in(BARE_NAMES).join(" "), BARE_NAMES);
        for (text, expected) in [
            ("Add x in src/rows.rs, then in `./src/rows.rs`.", "src/rows.rs"),
            ("(see **Cargo.toml**, Makefile and .gitignore)", "Cargo.toml Makefile .gitignore"),
            ("`web/(shop)/[id].tsx:12` (app/a.py::test_x)", "web/(shop)/[id].tsx app/a.py"),
            ("src/{read,write}.rs", "src/read.rs src/write.rs"),
            ("[the plan](docs/plan.md#goal)", "docs/plan.md"),
            ("_Files: pkg/\\_\\_init\\_\\_.py, src\\App.cs_", "pkg/__init__.py src/App.cs"),
            ("在src/a.py中添加b.py，见 docs/说明.md。", "src/a.py b.py docs/说明.md"),
            ("maps/town.tmx, .env.example and bin/deploy", "maps/town.tmx .env.example bin/deploy"),
            ("src/models/, /api/orders, and/or user.name, e.g. v1.2", ""),
            ("Serve /openapi.json, GET `/v1/feed.xml` and /.well-known/keys.json", ""),
            ("Open localhost:3000/index.html and /users/:id/b.png", ""),
            ("Add a target to /Makefile", "/Makefile"),
            ("`run 2>>err.txt >out.csv`, `sort > a.txt` and `wc < b.txt`", ""),
            (
                "Edit /etc/app/app.conf and <name>/a.md, in Tools > b.json",
                "/etc/app/app.conf <name>/a.md b.json",
            ),
            ("Node.js, React/Next.js, *.rs, .ts and https://example.com/a.md", ""),
        ] {
            assert_eq!(named_in(text).join(" "), expected, "{text}");
        }
    }
}
