//! Renaming a workflow, alone or after its feature.

use serde_json::json;

use super::started;
use crate::util::{Dir, warns};

#[test]
fn a_renamed_workflow_keeps_all_that_it_held() {
    let dir = started();
    dir.out("wf-state set FEATURE_ID=001-a && wf-state transition research && wf-state checkpoint save c A=1");
    assert_eq!(
        dir.json("wf-state rename w v"),
        json!({"WORKFLOW_ID": "v", "OLD_WORKFLOW_ID": "w", "STATE_DIR": dir.path(".wf-state/v"), "CHANGED": true})
    );
    assert_eq!(
        dir.out("ls -A .wf-state && wf-state get && wf-state checkpoint load c && wf-state log show -r ENTRIES.TO"),
        "v\n{\"FEATURE_ID\":\"001-a\"}\n{\"A\":\"1\"}\nresearch"
    );
    assert_eq!(dir.out("wf-state rename v v -r CHANGED"), "false");
}

#[test]
fn a_rename_that_cannot_be_done_changes_nothing() {
    let dir = started();
    dir.make(&[".wf-state/mine/notes"]).out("wf-state init taken && ln -s w .wf-state/link");
    for (operands, status, why) in [
        ("w taken", 1, "'taken' is taken"),
        ("w mine", 1, "'mine' is taken"),
        ("w v -r TYPO", 1, "no key"),
        ("gone v", 2, "no workflow 'gone'"),
        ("mine v", 2, "no workflow 'mine'"),
        ("link v", 2, "is a link"),
        ("w ../v", 2, "cannot name"),
        ("w", 2, "missing NEW"),
        ("", 2, "missing OLD"),
        ("w v -w taken", 2, "different workflows"),
    ] {
        dir.refuses(&format!("wf-state rename {operands}"), status, why);
    }
    dir.refuses(r#"echo '{"FEATURE_ID":"v"}' | wf-state rename -"#, 2, "OLD_FEATURE_ID");
}

#[test]
fn the_stored_feature_follows_its_renumbering() {
    for rename in ["| wf-state rename -", ">/dev/null && wf-state rename 001-b 002-b"] {
        let dir = Dir::project(&[]);
        dir.json("spec-next-id b --create | wf-state init --machine spec");
        dir.make(&["specs/001-a/", "specs/001-b/notes.md"])
            .json("wf-state push R specs/001-b/notes.md");
        let before = dir.out("wf-state get");
        assert_eq!(
            dir.out(&format!("spec-next-id --renumber 001-b {rename} -r WORKFLOW_ID")),
            "002-b"
        );
        assert_eq!(
            dir.out("wf-state get"),
            before.replace("\"001", "\"002").replace("/001-b", "/002-b")
        );
        dir.json("spec-docs | wf-state transition plan - --need-each R");
    }
}

#[test]
fn a_feature_without_a_workflow_or_a_directory_is_a_warning() {
    let dir = Dir::project(&["specs/001-a/", "specs/001-b/"]);
    let nothing = dir.json("spec-next-id --renumber 001-b | wf-state rename -");
    assert!(nothing["CHANGED"] == false && warns(&nothing, "no workflow") && !dir.has(".wf-state"));
    dir.json("spec-docs 1 | wf-state init");
    assert!(warns(&dir.json("wf-state rename 001-a 009-a"), "specs/009-a"));
}

#[test]
fn a_workflow_that_was_left_behind_is_pointed_out() {
    let dir = Dir::project(&["specs/001-a/"]);
    dir.out("spec-docs | wf-state init && spec-next-id --renumber 1");
    dir.refuses("spec-docs | wf-state status -", 2, "wf-state rename 001-a 002-a");
}

#[test]
fn no_write_beside_a_rename_is_lost() {
    let dir = started();
    let writer = "wf-state incr N -w w || wf-state incr N -w v".to_owned();
    let mut lines = vec![writer; 16];
    lines.insert(8, "wf-state rename w v".into());
    dir.race(lines).into_iter().for_each(|run| _ = run.exits(0));
    assert_eq!(dir.out("ls -A .wf-state && wf-state get -r N"), "v\n16");
}
