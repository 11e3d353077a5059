//! `--markdown`: the findings, and the requirements beside their tasks, as tables.

use std::path::{Path, PathBuf};

use base::text;
use documents::requirements::Definition;
use markdown::{Place, escape};

use crate::finding::Finding;

/// The most rows of one table. A pull request's description has room for about so many.
const MOST_ROWS: usize = 200;
/// In characters.
const LONGEST_CELL: usize = 200;

struct Table {
    head: [&'static str; 3],
    rows: String,
    count: usize,
}

impl Table {
    fn new(head: [&'static str; 3]) -> Self {
        Self { head, rows: String::new(), count: 0 }
    }

    fn push(&mut self, cells: [&str; 3]) {
        self.count += 1;
        if self.count <= MOST_ROWS {
            let cells = cells.map(|cell| escape(&text::clip(cell, LONGEST_CELL), Place::Report));
            self.rows += &format!("| {} |\n", cells.join(" | "));
        }
    }

    /// The table after a blank line, for `total` things; nothing if it has no row.
    fn render(&self, total: usize) -> String {
        if self.count == 0 {
            return String::new();
        }
        let table = format!("\n| {} |\n| --- | --- | --- |\n{}", self.head.join(" | "), self.rows);
        match total - self.count.min(MOST_ROWS) {
            0 => table,
            more => format!("{table}\nAnd {more} more.\n"),
        }
    }
}

pub struct Summary {
    /// Files are named from here.
    root: PathBuf,
    /// Whether only new findings are given.
    is_since: bool,
    findings: Table,
    definitions: Table,
}

impl Summary {
    pub fn new(root: &Path, is_since: bool) -> Self {
        Self {
            root: root.to_owned(),
            is_since,
            findings: Table::new(["Where", "Rule", "Finding"]),
            definitions: Table::new(["Id", "Tasks", "Requirement or story"]),
        }
    }

    pub fn add_finding(&mut self, file: &Path, finding: &Finding) {
        // Outside the root, its directory and its name must do.
        let from =
            Some(&*self.root).filter(|root| file.starts_with(root)).or(file.ancestors().nth(2));
        let name = from.and_then(|dir| file.strip_prefix(dir).ok()).unwrap_or(file);
        let place = format!("{}:{}", name.display(), finding.line);
        self.findings.push([&place, finding.rule.name(), &finding.message]);
    }

    pub fn add_definition(&mut self, definition: &Definition, tasks: &[String]) {
        let tasks = if tasks.is_empty() { "none".into() } else { tasks.join(", ") };
        let text = if definition.is_named() { "" } else { &definition.text };
        self.definitions.push([&definition.id, &tasks, text]);
    }

    pub fn render(&self, finding_count: usize) -> String {
        let noun = if self.is_since { "new finding" } else { "finding" };
        let count = match finding_count {
            0 => format!("no {noun}s"),
            _ => text::count(finding_count, noun),
        };
        let findings = self.findings.render(finding_count);
        let definitions = self.definitions.render(self.definitions.count);
        format!("### Spec check: {count}\n{findings}{definitions}")
    }
}
