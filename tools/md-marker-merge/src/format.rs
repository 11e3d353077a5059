//! What a file's name says about it: how it writes a comment, and whether it is Markdown.
//!
//! The first of these that is known decides, in any letter case:
//!
//! ```text
//! the whole name           go.mod, CMakeLists.txt, requirements-dev.txt
//! the extension            ci.yml; or ci.yml.example, whose last extension only marks a template
//! a #! line                #!/usr/bin/env node
//! the name's first word    Dockerfile.dev, .env.local
//! ```
//!
//! So `env.d.ts` is TypeScript and `profile.html` is a page, although `.env` and `.profile` use `#`.

use std::path::{Path, PathBuf};

use base::word::is_one_of;
use bstr::ByteSlice;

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
    const HASH: Self = Self::to_line_end("#");
    const SLASHES: Self = Self::to_line_end("//");
    const DASHES: Self = Self::to_line_end("--");
    const SEMICOLON: Self = Self::to_line_end(";");
    const PERCENT: Self = Self::to_line_end("%");
    const DOTS: Self = Self::to_line_end("..");

    const fn to_line_end(open: &'static str) -> Self {
        Self { open, close: "" }
    }

    pub fn around(self, words: &str) -> String {
        format!("{} {words} {}", self.open, self.close).trim_end().to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Markdown,
    /// Markdown in which an HTML comment is a syntax error.
    Mdx,
    /// Other text in which an HTML comment does no harm: a page, or `.cursorrules`.
    Text,
    /// Like `Text`, but all its content must lie in one root element.
    Xml,
    /// Source code or settings.
    Code(Comment),
    /// A format with no comments at all, such as JSON.
    NoComments,
    /// It is treated as `Text`, with a warning.
    Unknown,
}

/// The files of one format. Each list is in lower case, with spaces between its words.
struct Files {
    format: Format,
    whole_names: &'static str,
    extensions: &'static str,
    first_words: &'static str,
    /// The programs that a `#!` line may name. Any other script is taken to use `#`.
    interpreters: &'static str,
}

impl Files {
    const fn of(format: Format, extensions: &'static str) -> Self {
        Self { format, extensions, whole_names: "", first_words: "", interpreters: "" }
    }

    const fn code(comment: Comment, extensions: &'static str) -> Self {
        Self::of(Format::Code(comment), extensions)
    }
}

const FORMATS: &[Files] = &[
    Files {
        first_words: "readme changelog contributing license notes todo cursorrules clinerules \
            windsurfrules roorules goosehints rules",
        ..Files::of(Format::Text, "txt html htm vue svelte qmd rmd")
    },
    Files::of(Format::Xml, "xml xhtml svg plist csproj"),
    Files {
        whole_names: "cmakelists.txt robots.txt security.txt manifest.in makefile.am configure.ac \
            cargo.lock poetry.lock uv.lock yarn.lock",
        first_words: "gitignore gitattributes gitmodules gitconfig dockerignore prettierignore \
            eslintignore npmignore cursorignore geminiignore helmignore ignore exclude mailmap \
            editorconfig env envrc npmrc yarnrc tool-versions htaccess pylintrc flake8 coveragerc \
            clang-format clang-tidy bashrc bash_profile bash_aliases zshrc zshenv zprofile profile \
            inputrc makefile gnumakefile justfile dockerfile containerfile gemfile rakefile \
            brewfile podfile pipfile procfile vagrantfile caddyfile doxyfile codeowners crontab \
            hosts fstab ssh_config sshd_config authorized_keys",
        ..Files::code(
            Comment::HASH,
            "yml yaml toml sh bash zsh fish ksh nu awk py pyi pyx rb rake gemspec pl pm r jl ex exs \
            nim cr tcl nix tf tfvars hcl mk cmake ps1 psm1 cfg conf env properties graphql gql \
            dockerfile gitignore bzl bazel service timer desktop org po feature rego",
        )
    },
    Files {
        whole_names: "go.mod go.work",
        first_words: "jenkinsfile",
        interpreters: "node deno bun tsx",
        ..Files::code(
            Comment::SLASHES,
            "js mjs cjs jsx ts mts cts tsx rs go c h cc cpp cxx hpp java kt kts scala sbt swift cs \
            fs dart zig php proto gradle groovy jsonc json5 jsonnet cue prisma bicep sol scss less \
            adoc asciidoc typ dot",
        )
    },
    Files { interpreters: "lua luajit", ..Files::code(Comment::DASHES, "sql lua hs cabal elm") },
    Files { first_words: "vimrc", ..Files::code(Comment::to_line_end("\""), "vim") },
    Files::code(Comment::CSS, "css"),
    Files::code(Comment::SEMICOLON, "ini el clj cljs edn lisp scm rkt"),
    Files::code(Comment::PERCENT, "tex sty bib erl"),
    Files::code(Comment::DOTS, "rst"),
    Files::code(Comment::to_line_end("%%"), "mmd mermaid"),
    Files::code(Comment::to_line_end("::"), "bat cmd"),
    Files::code(Comment::to_line_end("'"), "vb puml"),
    Files::code(Comment { open: "(*", close: "*)" }, "ml mli"),
    Files {
        whole_names: "go.sum go.work.sum composer.lock pipfile.lock flake.lock",
        ..Files::of(Format::NoComments, "json jsonl ndjson geojson webmanifest ipynb csv tsv")
    },
];

impl Format {
    /// The format of `file`, whose text is `bytes`.
    pub fn of(file: &Path, bytes: &[u8]) -> Self {
        let lower_case = PathBuf::from(file.as_os_str().to_ascii_lowercase());
        Self::of_name(&lower_case)
            .or_else(|| Self::of_name(&markdown::without_template_extension(&lower_case)?))
            .or_else(|| Self::of_interpreter(bytes))
            .or_else(|| Self::of_first_word(&lower_case))
            .unwrap_or(Self::Unknown)
    }

    fn listing(word: &[u8], list: fn(&Files) -> &str) -> Option<Self> {
        let files = FORMATS.iter().find(|files| !word.is_empty() && is_one_of(word, list(files)));
        files.map(|files| files.format)
    }

    fn of_name(file: &Path) -> Option<Self> {
        match file.extension().unwrap_or_default().as_encoded_bytes() {
            b"mdx" => Some(Self::Mdx),
            _ if markdown::is_markdown(file) => Some(Self::Markdown),
            b"txt" | b"in" if is_for_pip(file) => Some(Self::Code(Comment::HASH)),
            extension => Self::listing(name(file), |files| files.whole_names)
                .or_else(|| Self::listing(extension, |files| files.extensions)),
        }
    }

    fn of_first_word(file: &Path) -> Option<Self> {
        let word = name(file).split_str(".").find(|word| !word.is_empty())?;
        Self::listing(word, |files| files.first_words)
    }

    fn of_interpreter(bytes: &[u8]) -> Option<Self> {
        let line = bytes.strip_prefix(b"#!")?.lines().next().unwrap_or_default();
        let mut words = line.split(|b| b" \t/".contains(b));
        let listed = words.find_map(|word| Self::listing(word, |files| files.interpreters));
        listed.or(Some(Self::Code(Comment::HASH)))
    }

    /// The comment in which a new block's markers are written.
    pub fn comment(self) -> Option<Comment> {
        match self {
            Self::Markdown | Self::Text | Self::Xml | Self::Unknown => Some(Comment::HTML),
            Self::Mdx => Some(Comment::JSX),
            Self::Code(comment) => Some(comment),
            Self::NoComments => None,
        }
    }

    /// Whether a marker needs a blank line between it and the text. In MDX it would be read as part
    /// of a list or a quote, and in reStructuredText a comment lasts until a blank line.
    pub fn needs_padding(self) -> bool {
        matches!(self, Self::Mdx | Self::Code(Comment::DOTS))
    }
}

fn name(file: &Path) -> &[u8] {
    file.file_name().unwrap_or_default().as_encoded_bytes()
}

/// `requirements.txt`, `dev-constraints.txt` or `requirements/base.txt`.
fn is_for_pip(file: &Path) -> bool {
    let mut words = name(file).split(|b| b"-_.".contains(b));
    words.any(|word| is_one_of(word, "requirements constraints"))
        || file.parent().is_some_and(|dir| dir.ends_with("requirements"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(expected: Format, files: &str, text: &str) {
        for file in files.split(' ') {
            assert_eq!(Format::of(Path::new(file), text.as_bytes()), expected, "{file}");
        }
    }

    #[test]
    fn a_format_is_known_by_the_files_name() {
        for (expected, files) in [
            (Format::Markdown, "docs/a.MD rules.mdc Dockerfile.md requirements.md a.md.template"),
            (Format::Mdx, "page.mdx"),
            (Format::Text, "profile.html ignore.txt llms.txt .cursorrules README"),
            (Format::Code(Comment::HASH), "ci.yml .gitignore .env.local Dockerfile.dev"),
            (Format::Code(Comment::HASH), "CMakeLists.txt MANIFEST.in ci.yml.example .env.example"),
            (
                Format::Code(Comment::HASH),
                "requirements.txt dev-requirements.in requirements/a.txt",
            ),
            (Format::Code(Comment::SLASHES), "env.d.ts go.mod config.h.in"),
            (Format::Code(Comment::CSS), "site.css"),
            (Format::Code(Comment::DOTS), "README.rst"),
            (Format::NoComments, "package.json go.sum a.csv a.ipynb a.json.j2"),
            (Format::Unknown, "a.xyz a.mod run"),
        ] {
            check(expected, files, "");
        }
    }

    #[test]
    fn a_script_is_known_by_its_first_line() {
        check(Format::Code(Comment::HASH), "run build", "#!/bin/sh\nnode a.js\n");
        check(Format::Code(Comment::SLASHES), "run build notes a.js", "#!/usr/bin/env node\n");
        check(Format::Code(Comment::DASHES), "run", "#!/usr/bin/lua");
    }
}
