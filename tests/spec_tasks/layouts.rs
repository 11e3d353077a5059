//! The walks through OpenSpec and Kiro in the docs run as they are shown.

use crate::manual::{read, replay};
use crate::util::Dir;

/// Runs the section under `heading` in a new project that has only `specs`. A Markdown block is
/// saved as the file that its first line names.
fn walk(heading: &str, specs: &str) {
    let (dir, page) = (Dir::bare(), read("docs/layouts.md"));
    dir.make(&[specs, "README.md"]).git_init();
    let (mut steps, mut in_section) = (0, false);
    for (index, part) in page.split("\n```").enumerate() {
        let is_block = index % 2 == 1;
        if !is_block && let Some((_, last)) = part.rsplit_once("\n## ") {
            in_section = last.starts_with(heading);
        } else if in_section && let Some(session) = part.strip_prefix("console\n") {
            steps += replay(&dir, session);
        } else if in_section && let Some(file) = part.strip_prefix("markdown\n<!-- ") {
            let (path, text) = file.split_once(" -->\n").unwrap();
            dir.write(path, format!("{text}\n"));
        }
    }
    assert!(steps > 5);
    assert!(!dir.has(".specify"));
}

#[test]
fn an_openspec_change_is_taken_to_its_end() {
    walk("An OpenSpec change", "openspec/changes/");
}

#[test]
fn a_kiro_spec_is_taken_to_its_end() {
    walk("A Kiro spec", ".kiro/specs/");
}
