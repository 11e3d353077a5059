//! What a file's name says about it: how it writes a comment, and whether it is Markdown.

use std::path::Path;

use shared::markdown;

/// What stands before and after the words of a one-line comment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comment {
    pub open: &'static str,
    /// Empty where the end of the line closes the comment.
    pub close: &'static str,
}

impl Comment {
    pub const HTML: Self = Self { open: "<!--", close: "-->" };
    pub const JSX: Self = Self { open: "{/*", close: "*/}" };
    const CSS: Self = Self { open: "/*", close: "*/" };
    const HASH: Self = Self { open: "#", close: "" };
    const SLASHES: Self = Self { open: "//", close: "" };
    const DASHES: Self = Self { open: "--", close: "" };
    const SEMICOLON: Self = Self { open: ";", close: "" };
    const PERCENT: Self = Self { open: "%", close: "" };

    pub fn around(self, words: &str) -> String {
        format!("{} {words} {}", self.open, self.close).trim_end().to_owned()
    }
}

/// Each comment, and the files that use it. A file is known by its extension or else by the first
/// word of its name, as `.gitignore`, `Dockerfile.dev` and `.env.local` are.
const CODE_FILES: &[CodeFiles] = &[
    CodeFiles {
        comment: Comment::HASH,
        extensions: "yml yaml toml sh bash zsh fish ksh py pyi rb pl r ex exs nix tf tfvars hcl \
            mk cmake ps1 cfg conf env properties graphql dockerfile gitignore bzl service",
        names: "gitignore gitattributes gitmodules gitconfig dockerignore prettierignore \
            eslintignore npmignore cursorignore ignore exclude editorconfig env envrc npmrc \
            bashrc bash_profile zshrc zshenv profile makefile gnumakefile justfile dockerfile \
            containerfile gemfile rakefile brewfile codeowners cmakelists",
    },
    CodeFiles {
        comment: Comment::SLASHES,
        extensions: "js mjs cjs jsx ts mts cts tsx rs go c h cc cpp hpp java kt kts scala swift \
            cs dart zig php proto gradle groovy jsonc json5 scss less adoc",
        names: "jenkinsfile",
    },
    CodeFiles { comment: Comment::CSS, extensions: "css", names: "" },
    CodeFiles { comment: Comment::DASHES, extensions: "sql lua hs elm", names: "" },
    CodeFiles { comment: Comment::SEMICOLON, extensions: "ini el clj lisp scm", names: "" },
    CodeFiles { comment: Comment::PERCENT, extensions: "tex erl", names: "" },
];

struct CodeFiles {
    comment: Comment,
    extensions: &'static str,
    names: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Markdown,
    /// Markdown in which an HTML comment is a syntax error.
    Mdx,
    /// Source code or settings.
    Code(Comment),
    /// A format with no comments at all.
    Json,
    /// Probably Markdown under another name, such as `.cursorrules`.
    Unknown,
}

impl Format {
    /// The format of `file`. Where its name does not tell, a `#!` line in `bytes` makes it a script.
    pub fn of(file: &Path, bytes: &[u8]) -> Self {
        let lower = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().to_ascii_lowercase()
        };
        let extension = lower(file.extension());
        match extension.as_str() {
            "mdx" => return Self::Mdx,
            "json" | "jsonl" => return Self::Json,
            _ if markdown::is_markdown(file) => return Self::Markdown,
            _ => {}
        }
        let name = lower(file.file_name());
        let first_word = name.split('.').find(|word| !word.is_empty()).unwrap_or_default();
        let lists = |words: &str, word: &str| words.split_whitespace().any(|known| known == word);
        // `profile.html` and `ignore.txt` are no settings files, whatever their first word.
        let is_page = lists("html htm xml svg vue svelte", &extension)
            || extension == "txt" && first_word != "cmakelists";
        let by_extension = CODE_FILES.iter().find(|files| lists(files.extensions, &extension));
        let by_name = || CODE_FILES.iter().find(|files| !is_page && lists(files.names, first_word));
        match by_extension.or_else(by_name) {
            Some(files) => Self::Code(files.comment),
            None if bytes.starts_with(b"#!") => Self::Code(Comment::HASH),
            None => Self::Unknown,
        }
    }

    /// The comment in which a new block's markers are written.
    pub fn comment(self) -> Option<Comment> {
        match self {
            Self::Markdown | Self::Unknown => Some(Comment::HTML),
            Self::Mdx => Some(Comment::JSX),
            Self::Code(comment) => Some(comment),
            Self::Json => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_is_known_by_the_files_name() {
        for (file, expected) in [
            ("docs/a.MD", Format::Markdown),
            ("rules.mdc", Format::Markdown),
            ("Dockerfile.md", Format::Markdown),
            ("page.mdx", Format::Mdx),
            (".github/ci.yml", Format::Code(Comment::HASH)),
            (".gitignore", Format::Code(Comment::HASH)),
            (".env.local", Format::Code(Comment::HASH)),
            ("Dockerfile.dev", Format::Code(Comment::HASH)),
            ("CMakeLists.txt", Format::Code(Comment::HASH)),
            ("env.d.ts", Format::Code(Comment::SLASHES)),
            ("site.css", Format::Code(Comment::CSS)),
            ("package.json", Format::Json),
            ("profile.html", Format::Unknown),
            (".cursorrules", Format::Unknown),
        ] {
            assert_eq!(Format::of(Path::new(file), b""), expected, "{file}");
        }
        assert_eq!(Format::of(Path::new("run"), b"#!/bin/sh\n"), Format::Code(Comment::HASH));
    }
}
