//! `--show`: one task, with all that a worker needs to read first.

use serde_json::json;

use super::{TASKS, project};
use crate::util::Dir;

const SPEC: &str = "\
# Maps

### User Story 1 - See the map (Priority: P1)

A visitor sees the town.

### User Story 2 - Zoom in (Priority: P2)

A visitor sees one street.

## Requirements

- **FR-001**: Tiles load lazily.
- **FR-002**: The wheel zooms.
";

const LIST: &str = "\
- [ ] T001 [US2] Zoom in src/zoom.rs (FR-002)
  - Keep the centre, as src/view.rs does
- [ ] T002 Document it
";

#[test]
fn a_task_comes_with_its_details_and_what_it_cites() {
    let dir = project(LIST);
    dir.write("specs/001-maps/spec.md", SPEC);
    let task = dir.json_however_saved(TASKS, LIST, "spec-tasks --show t001")["TASK"].clone();
    assert_eq!(task["DETAILS"], "- Keep the centre, as src/view.rs does");
    assert_eq!(task["FILES"], json!(["src/zoom.rs", "src/view.rs"]));
    let context = task["CONTEXT"].as_str().unwrap();
    assert!(context.contains("one street") && context.contains("The wheel zooms"), "{context}");
    assert!(!context.contains("the town") && !context.contains("lazily"), "{context}");

    assert_eq!(dir.json(&format!("spec-tasks --file {TASKS} --show @1"))["TASK"], task);
    assert_eq!(dir.json("spec-tasks --claim ann")["TASK"]["CONTEXT"], context);
    let text = dir.out("spec-tasks --show T001 --text");
    assert!(
        ["T001", "ann", "Keep the centre", "one street"].iter().all(|words| text.contains(words)),
        "{text}"
    );
}

#[test]
fn empty_keys_and_the_rest_of_the_list_are_left_out() {
    let record = project(LIST).json("spec-tasks --show T002");
    assert_eq!(record["TASK"]["TEXT"], "Document it");
    assert!(record["TASK"].get("DETAILS").is_none() && record["TASK"].get("CONTEXT").is_none());
    assert!(record.get("NEXT").is_none() && record.get("PHASES").is_none());
}

#[test]
fn a_kiro_task_comes_with_its_criteria() {
    let dir = Dir::bare();
    let requirements =
        "### Requirement 1\n\n#### Acceptance Criteria\n\n1. It SHALL read\n2. It SHALL write\n";
    dir.write(".kiro/specs/maps/requirements.md", requirements)
        .write(".kiro/specs/maps/tasks.md", "- [ ] 1. Write rows\n  - _Requirements: 1.2_\n");
    let context = dir.out("spec-tasks --show 1 -r TASK.CONTEXT");
    assert!(context.contains("SHALL write") && !context.contains("SHALL read"), "{context}");
}

#[test]
fn the_text_holds_no_escape_codes() {
    let dir = project("- [ ] T001 [US1] Draw \x1b[2J\n  then \x1b[2J\n");
    dir.write("specs/001-maps/spec.md", "### User Story 1 - \x1b[2J\n");
    assert!(!dir.out("spec-tasks --claim ann --text").contains('\x1b'));
}
