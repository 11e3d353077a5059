//! The merge driver for task lists, in the files of a clone that all its worktrees share.
//!
//! ```text
//! .git/config             [merge "spec-tasks"]
//!                             driver = ...
//!
//! .git/info/attributes    # spec-setup git, for /pkg/a/
//!                         /pkg/a/specs/**/tasks.md merge=spec-tasks
//! ```
//!
//! Ours go first in both files, because there the last word counts. The comment tells whose line
//! follows, so there is no receipt, and each project of a monorepo can take back its own.

use std::path::{Path, PathBuf};

use base::{Error, Result, encoding};
use bstr::ByteSlice;
use frame::{input, platform};
use project::Project;
use project::git::Git;

use crate::plan::{Direction, Plan};

const SECTION: &str = "[merge \"spec-tasks\"]";
const KEY: &str = "merge.spec-tasks.driver";
/// Where `spec-tasks` is not installed, this leaves an ordinary conflict.
const DRIVER: &str = "git merge-file --diff3 %A %O %B || spec-tasks --file %A --resolve >/dev/null";
const ATTRIBUTE: &str = "merge=spec-tasks";

/// The repository that a project is in.
pub struct Repository {
    /// The directory that its worktrees share, free of links.
    pub common_dir: PathBuf,
    /// The project's root from the top of its worktree: `/`, or such as `/pkg/a/`.
    prefix: String,
    root: PathBuf,
}

impl Repository {
    pub fn around(root: &Path) -> Result<Self> {
        let ask = |option| {
            let answer = Git::at(root).output(&["rev-parse", option], b"")?;
            Ok::<_, Error>(answer.strip_suffix(b"\n").unwrap_or(&answer).to_owned())
        };
        let named = root.join(platform::path_from_bytes(&ask("--git-common-dir")?));
        let common_dir = named.canonicalize().map_err(|e| Error::io("open", &named, e))?;
        let prefix = format!("/{}", encoding::utf8(&ask("--show-prefix")?)?);
        Ok(Self { common_dir, prefix, root: root.to_owned() })
    }

    fn attributes_file(&self) -> PathBuf {
        self.common_dir.join("info/attributes")
    }

    /// The comment above each of this project's lines.
    fn label(&self) -> String {
        format!("# spec-setup git, for {}", self.prefix.escape_debug())
    }

    pub fn has_driver(&self) -> Result<bool> {
        let attributes = input::try_read(&self.attributes_file())?.unwrap_or_default();
        Ok(!lines_under(&self.label(), &attributes).0.is_empty())
    }

    pub fn plan(&self, project: &Project, direction: Direction) -> Result<Plan> {
        let patterns = match direction {
            Direction::Install => project.list_patterns()?,
            Direction::Remove => vec![],
        };
        let mut plan = Plan::default();
        let file = self.attributes_file();
        let before = input::try_read(&file)?;
        let old = before.as_deref().unwrap_or_default();
        let (found, rest) = lines_under(&self.label(), old);
        let wanted: Vec<_> = patterns.iter().map(|pattern| self.attribute_line(pattern)).collect();
        let is_used_by_others = rest.lines().any(sets_driver);
        match direction {
            Direction::Install => self.define_driver(&mut plan)?,
            Direction::Remove if is_used_by_others => {}
            Direction::Remove => self.edit_config(&mut plan, without_driver)?,
        }
        if found != wanted {
            let ours: String =
                wanted.iter().map(|line| format!("{}\n{line}\n", self.label())).collect();
            let after = Some(prepend(&ours, &rest)).filter(|text| !text.is_empty());
            plan.dirs_to_remove.extend(file.parent().filter(|_| after.is_none()).map(Into::into));
            plan.change(&file, before, after);
        }
        Ok(plan)
    }

    fn attribute_line(&self, pattern: &str) -> String {
        let literal = |c: char| if r"\*?[".contains(c) { format!("\\{c}") } else { c.into() };
        let prefix: String = self.prefix.chars().map(literal).collect();
        format!("{} {ATTRIBUTE}", quoted(&(prefix + pattern.trim_start_matches('/'))))
    }

    fn define_driver(&self, plan: &mut Plan) -> Result<()> {
        let defined = Git::at(&self.root).run(&["config", "--local", "--get", KEY], b"")?.stdout;
        match defined.trim_ascii_end() {
            b"" => self.edit_config(plan, |config| {
                prepend(&format!("{SECTION}\n\t{}\n", driver_line()), config)
            })?,
            ours if ours == DRIVER.as_bytes() => {}
            other => plan.warnings.push(format!("{KEY} stays '{}'", other.to_str_lossy())),
        }
        Ok(())
    }

    fn edit_config(&self, plan: &mut Plan, edit: impl Fn(&[u8]) -> Vec<u8>) -> Result<()> {
        let file = self.common_dir.join("config");
        let before = input::try_read(&file)?;
        let after = edit(before.as_deref().unwrap_or_default());
        plan.change(&file, before, Some(after).filter(|text| !text.is_empty()));
        Ok(())
    }
}

fn driver_line() -> String {
    format!("driver = {}", quoted(DRIVER))
}

/// `text` as one word of either file.
fn quoted(text: &str) -> String {
    if !text.contains([' ', '\t', '\n', '"']) {
        return text.into();
    }
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("\"{escaped}\"")
}

fn prepend(lines: &str, text: &[u8]) -> Vec<u8> {
    let (bom, rest) = text.split_at(encoding::bom_len(text));
    [bom, lines.as_bytes(), rest].concat()
}

fn sets_driver(line: &[u8]) -> bool {
    !line.starts_with(b"#")
        && line.split(u8::is_ascii_whitespace).any(|word| word == ATTRIBUTE.as_bytes())
}

/// The lines of `attributes` that stand under `label`, and the file without them and their labels.
fn lines_under(label: &str, attributes: &[u8]) -> (Vec<String>, Vec<u8>) {
    let (bom, text) = attributes.split_at(encoding::bom_len(attributes));
    let (mut ours, mut rest) = (vec![], bom.to_owned());
    let mut lines = text.lines_with_terminator().peekable();
    while let Some(line) = lines.next() {
        if line.trim_ascii() == label.as_bytes() {
            let below = lines.next_if(|below| sets_driver(below));
            ours.extend(below.map(|below| below.trim_ascii().to_str_lossy().into_owned()));
        } else {
            rest.extend(line);
        }
    }
    (ours, rest)
}

/// `config` without our driver, and without its section unless the user has put more there.
fn without_driver(config: &[u8]) -> Vec<u8> {
    let (bom, text) = config.split_at(encoding::bom_len(config));
    let mut lines: Vec<_> = text.lines_with_terminator().collect();
    let is_ours = |pair: &[&[u8]]| {
        pair[0].trim_ascii() == SECTION.as_bytes()
            && pair[1].trim_ascii() == driver_line().as_bytes()
    };
    if let Some(section) = lines.windows(2).position(is_ours) {
        lines.remove(section + 1);
        let mut below = lines[section + 1..].iter().map(|line| line.trim_ascii());
        let next = below.find(|line| !matches!(line, [] | [b'#' | b';', ..]));
        if next.is_none_or(|line| line.starts_with(b"[")) {
            lines.remove(section);
        }
    }
    [bom, &lines.concat()].concat()
}
