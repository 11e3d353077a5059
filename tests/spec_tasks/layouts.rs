//! The walks through OpenSpec and Kiro in the docs run as they are shown.

use crate::manual::{read, replay};
use crate::util::{Dir, warns};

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

#[test]
fn ticking_a_parent_before_its_children_draws_a_warning() {
    let dir = Dir::bare();
    dir.write(".kiro/specs/a/tasks.md", "- [ ] 1. Writer\n  - [ ] 1.1 Rows\n  - [ ]* 1.2 Tests\n");
    assert!(warns(&dir.json("spec-tasks --done 1"), "child 1.1 is open"));
    assert!(dir.json("spec-tasks --done 1,1.1")["WARNINGS"].is_null());
}
