//! The files that a task names. They need not exist yet, so only their names can tell.
//!
//! ```text
//! a file    src/rows.rs    `./web/(shop)/[id].tsx:12`    Cargo.toml    Makefile    .gitignore
//! two       src/{read,write}.rs
//! none      src/models/    /api/orders    Node.js    user.name    *.rs    https://example.com/a.md
//! ```
//!
//! A name counts if its extension is a known one or, after a directory, looks like one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use base::word::is_one_of;

use super::id_list::MOST;

/// In order, for a binary search.
const EXTENSIONS: &[&str] = &[
    "adoc",
    "astro",
    "bash",
    "bat",
    "bicep",
    "c",
    "cc",
    "cfg",
    "cjs",
    "clj",
    "cmake",
    "conf",
    "cpp",
    "cs",
    "cshtml",
    "csproj",
    "css",
    "csv",
    "cts",
    "cu",
    "dart",
    "ejs",
    "erb",
    "erl",
    "ex",
    "exs",
    "fs",
    "gd",
    "go",
    "gql",
    "gradle",
    "graphql",
    "groovy",
    "h",
    "hbs",
    "hcl",
    "heex",
    "hpp",
    "hs",
    "htm",
    "html",
    "ico",
    "ini",
    "ipynb",
    "j2",
    "java",
    "jl",
    "jpg",
    "js",
    "json",
    "jsonc",
    "jsonl",
    "jsx",
    "kt",
    "kts",
    "less",
    "lock",
    "lua",
    "md",
    "mdc",
    "mdx",
    "mjs",
    "mk",
    "ml",
    "mod",
    "mts",
    "nix",
    "pbxproj",
    "php",
    "plist",
    "png",
    "prisma",
    "properties",
    "proto",
    "ps1",
    "psm1",
    "py",
    "pyi",
    "razor",
    "rb",
    "resx",
    "rs",
    "rst",
    "sass",
    "scala",
    "scss",
    "sh",
    "sln",
    "sol",
    "sql",
    "svelte",
    "svg",
    "swift",
    "tex",
    "tf",
    "tfvars",
    "tmpl",
    "toml",
    "tpl",
    "ts",
    "tscn",
    "tsx",
    "twig",
    "txt",
    "vue",
    "xaml",
    "xcstrings",
    "xml",
    "yaml",
    "yml",
    "zig",
    "zsh",
];
const BARE_NAMES: &str = "Makefile Dockerfile Containerfile Gemfile Justfile justfile Procfile \
    Rakefile Jenkinsfile Podfile Pipfile Caddyfile README CHANGELOG LICENSE CODEOWNERS";
/// Libraries whose names end in `.js`, in lower case.
const LIBRARIES: &str = "node next nuxt vue react express nest three chart d3 alpine angular \
    ember backbone moment day pdf p5 solid auth nextauth anime video highlight fabric ethers \
    web3 discord transformers tensorflow cytoscape mermaid leaflet pixi babylon fuse hls";
const LONGEST_PATH: usize = 300;

/// The files in `text`, each once, in the order that they come.
pub fn named_in(text: &str) -> Vec<String> {
    let (mut files, mut seen) = (vec![], BTreeSet::new());
    for word in spaced(text).split(ends_word).filter(|word| may_name_file(word)) {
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
    bytes.len() <= LONGEST_PATH && bytes.windows(3).any(has_sign) && !word.contains("://")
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
    (!path.contains('*') && is_file_name(directory, name)).then(|| path.to_owned())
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
        let is_script = matches!(last_directory, "bin" | ".husky" | ".githooks")
            && !name.is_empty()
            && !directory.starts_with(['/', '!']);
        return is_script || is_one_of(name.as_bytes(), BARE_NAMES);
    };
    let is_known = EXTENSIONS.binary_search(&extension).is_ok();
    if stem.is_empty() {
        // `.ts` is a kind of file and `.active` a class, but `.npmrc` is a file.
        let endings = ["rc", "ignore", "config", "attributes", "keep", "-version", "env"];
        return endings.iter().any(|ending| extension.ends_with(ending));
    }
    if extension == "js" && is_one_of(stem.to_ascii_lowercase().as_bytes(), LIBRARIES) {
        return directory.starts_with(char::is_lowercase) && stem.starts_with(char::is_lowercase);
    }
    let looks_like_extension = extension.len() <= 12
        && extension.starts_with(|c: char| c.is_ascii_lowercase())
        && extension.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    // In `user.name/user.email` and `example.com/yaml.v3`, what stands first is no directory.
    let has_directory = !directory.is_empty() && !directory.trim_start_matches('.').contains('.');
    let is_variant = stem == ".env" || stem == "Dockerfile";
    is_known || looks_like_extension && (has_directory || is_variant)
}

/// Files, each with whoever named it first.
///
/// Two names may be one file if they differ only in case, or if one is the end of the other, as
/// `rows.rs` is of `src/rows.rs`. Holding a task back for nothing costs less than a clash.
pub struct FileSet<T> {
    paths: BTreeMap<Fingerprint, T>,
    /// What is left of each path without its first directory, its first two, and so on.
    endings: BTreeMap<Fingerprint, T>,
}

/// Stands for a path, in far less memory. Two paths with one fingerprint only take turns.
type Fingerprint = u64;

impl<T> Default for FileSet<T> {
    fn default() -> Self {
        Self { paths: BTreeMap::new(), endings: BTreeMap::new() }
    }
}

impl<T: Copy> FileSet<T> {
    pub fn insert(&mut self, file: &str, owner: T) {
        let (path, endings) = fingerprints(file);
        self.paths.entry(path).or_insert(owner);
        endings.into_iter().for_each(|ending| _ = self.endings.entry(ending).or_insert(owner));
    }

    /// Who has named what may be this file.
    pub fn owner(&self, file: &str) -> Option<T> {
        let (path, endings) = fingerprints(file);
        let same = self.paths.get(&path).or_else(|| self.endings.get(&path));
        same.or_else(|| endings.iter().find_map(|ending| self.paths.get(ending))).copied()
    }
}

/// That of a path, and those of its eight shortest endings.
fn fingerprints(file: &str) -> (Fingerprint, Vec<Fingerprint>) {
    let path = file.trim_start_matches("../").to_lowercase();
    let fingerprint = |path: &str| BuildHasherDefault::<DefaultHasher>::new().hash_one(path);
    let endings =
        path.rmatch_indices('/').take(8).map(|(slash, _)| fingerprint(&path[slash + 1..]));
    (fingerprint(&path), endings.collect())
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
            ("Node.js, React/Next.js, *.rs, .ts and https://example.com/a.md", ""),
        ] {
            assert_eq!(named_in(text).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_shorter_name_may_be_the_same_file() {
        let mut set = FileSet::default();
        set.insert("src/rows.rs", 1);
        for (file, owner) in [
            ("rows.rs", Some(1)),
            ("app/src/Rows.rs", Some(1)),
            ("tests/rows.rs", None),
            ("arrows.rs", None),
        ] {
            assert_eq!(set.owner(file), owner, "{file}");
        }
    }
}
