//! The projects that are measured, and running the tools on them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Where each layout has its lists, as git's patterns. This owes nothing to the tools.
const LISTS: [(&str, &str); 6] = [
    ("spec-kit", "specs/*/tasks.md"),
    ("openspec", "openspec/changes/*/tasks.md"),
    ("kiro", ".kiro/specs/*/tasks.md"),
    ("superpowers", "docs/superpowers/plans/*.md"),
    ("conductor", "conductor/tracks/*/plan.md"),
    ("agent-os", "agent-os/specs/*/tasks.md"),
];

pub struct Project {
    pub name: &'static str,
    pub layout: &'static str,
    pub dir: PathBuf,
}

/// The rows of one of our tables, without its comments.
pub fn table(text: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

/// The projects of `set` that need no setting.
pub fn projects(checkouts: &Path, set: &str) -> Vec<Project> {
    let wanted =
        table(include_str!("projects.tsv")).filter(|row| row[0] == set && row[1] != "custom");
    let project = |row: Vec<&'static str>| {
        let dir = checkouts.join(set).join(row[1]).join(row[2].replace('/', "+"));
        let head = output(Command::new("git").arg("-C").arg(&dir).args(["rev-parse", "HEAD"]));
        assert_eq!(head.trim(), row[3], "{} is not at the commit", dir.display());
        Project { name: row[2], layout: row[1], dir }
    };
    wanted.map(project).collect()
}

impl Project {
    pub fn run(&self, tool: &str, args: &[&str]) -> Value {
        record(Command::new(tool).args(args).current_dir(&self.dir))
    }

    pub fn lists(&self) -> Vec<PathBuf> {
        let (_, pattern) = LISTS.iter().find(|(layout, _)| *layout == self.layout).unwrap();
        let names =
            output(Command::new("git").args(["ls-files", "-z", pattern]).current_dir(&self.dir));
        names.split_terminator('\0').map(|name| self.dir.join(name)).collect()
    }
}

/// A copy of a list, to be edited.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, text: &str) -> &Self {
        std::fs::write(self.0.path().join("tasks.md"), text).unwrap();
        self
    }

    pub fn read(&self) -> String {
        std::fs::read_to_string(self.0.path().join("tasks.md")).unwrap()
    }

    /// The record of `spec-tasks`, or null if it refused.
    pub fn tasks(&self, args: &[&str]) -> Value {
        record(
            Command::new("spec-tasks")
                .args(["--file", "tasks.md"])
                .args(args)
                .current_dir(self.0.path()),
        )
    }
}

fn output(command: &mut Command) -> String {
    String::from_utf8(command.stdin(Stdio::null()).output().unwrap().stdout).unwrap()
}

fn record(command: &mut Command) -> Value {
    serde_json::from_str(&output(command)).unwrap_or_default()
}

pub fn rows(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The name of a task by its line.
pub fn at_line(task: &Value) -> String {
    format!("@{}", task["LINE"])
}
