//! A workflow is found, and works on its own project's files, wherever that project now is.

use serde_json::Value;

use crate::util::{Dir, column, source};

const STATE: &str = ".wf-state/001-a/state.json";
const CHECKPOINT: &str = ".wf-state/001-a/checkpoints/c.json";

/// Takes out of a stored file the fields that releases up to 1.1.0 did not write.
pub fn as_released(dir: &Dir, file: &str) {
    let mut fields: Value = serde_json::from_str(&dir.read(file)).unwrap();
    fields.as_object_mut().unwrap().retain(|key, _| key != "home" && key != "archived");
    dir.write(file, fields.to_string());
}

fn with_workflow() -> Dir {
    let dir = Dir::project(&["specs/001-a/spec.md", "notes.md"]);
    dir.out("spec-docs | wf-state init --machine spec && spec-docs | wf-state checkpoint save c");
    dir.out(
        r#"wf-state push R "$PWD/notes.md" && wf-state set OTHER="$PWD-other/x" URL=/v1/specs"#,
    );
    dir
}

#[test]
fn stored_paths_follow_the_project() {
    for is_released in [false, true] {
        for (relocate, new) in [
            ("mv app new", "new"),
            ("cp -R app new", "new"),
            ("cp -R app new && mv new app/copy", "app/copy"),
        ] {
            let dir = with_workflow();
            if is_released {
                [STATE, CHECKPOINT].iter().for_each(|file| as_released(&dir, file));
            }
            let (old, home) = (dir.path(""), dir.root.parent().unwrap().to_str().unwrap());
            let read = "wf-state get && wf-state checkpoint load c";
            let before = dir.out(read);
            let at = |root: &str| {
                before
                    .replace(&format!("{old}/"), &format!("{root}/"))
                    .replace(&format!("\"{old}\""), &format!("\"{root}\""))
            };
            dir.out(&format!("cd .. && {relocate} && mkdir -p app"));
            let there = |line: &str| format!("cd ../{new} && {line}");
            assert_eq!(dir.out(&there(read)), at(&format!("{home}/{new}")), "{relocate}");
            dir.out(&there(": >specs/001-a/spec.md"));
            let gated = there("spec-docs | wf-state transition plan - --need spec --need-each R");
            dir.refuses(&gated, 1, &format!("{new}/specs/001-a/spec.md is"));
            dir.out(&there("echo Text >specs/001-a/spec.md"));
            dir.json(&gated);
            let again = dir.out(&format!("mv ../{new} ../last && cd ../last && {read}"));
            assert_eq!(again, at(&format!("{home}/last")));
        }
    }
}

#[test]
fn paths_that_lead_elsewhere_on_purpose_stay() {
    let dir = with_workflow();
    dir.git_init().worktree("tree", "tree");
    let in_tree = dir.out("spec-docs -C ../tree -r FEATURE_DIR");
    dir.json("spec-docs -C ../tree | wf-state set -w 001-a");
    assert_eq!(dir.out("wf-state get -r FEATURE_DIR"), in_tree);
    as_released(&dir, STATE);
    assert_eq!(dir.out("wf-state get -r FEATURE_DIR"), in_tree);
}

#[test]
fn a_named_store_follows_its_project_and_no_other() {
    for (store, after) in [("state", "../new/state"), ("../state", "../state")] {
        let dir = Dir::project(&["specs/001-a/spec.md", "../other/.specify/"]);
        dir.json(&format!("spec-docs | wf-state init --state-dir {store}"));
        let get = |root: &str, store: &str| {
            dir.out(&format!("wf-state get --root {root} --state-dir {store} -r FEATURE_DIR"))
        };
        assert_eq!(get("../other", store), dir.path("specs/001-a"));
        let moved = format!(
            "mv ../app ../new && cd ../new && wf-state get --state-dir {after} -r FEATURE_DIR"
        );
        assert!(dir.out(&moved).ends_with("/new/specs/001-a"));
    }
}

#[test]
fn the_worktrees_of_a_bare_repository_share_workflows_by_name() {
    let dir = Dir::project(&["notes.md"]);
    dir.git_init().out("git clone -q --bare . ../bare && for tree in a b c; do git -C ../bare worktree add -q ../$tree; done");
    dir.out("wf-state init x -C ../a && wf-state set -w x K=v -C ../b");
    assert_eq!(dir.out("wf-state get -r K -C ../a"), "v");
    dir.refuses("wf-state get -C ../b", 2, "another worktree's with -w: x");
    dir.json("wf-state init x --force -C ../b");
    dir.refuses("wf-state status -w x -C ../c", 2, "several worktrees");
}

#[test]
fn a_workflow_under_a_former_root_is_still_found() {
    for marks in ["git init -q && mkdir src/.git", "mkdir .jj"] {
        let dir = Dir::bare();
        dir.make(&["src/notes.md"]).out(marks);
        dir.out("wf-state init old --root src && wf-state push R notes.md --root src");
        as_released(&dir, "src/.wf-state/old/state.json");
        dir.json("wf-state transition research --need-each R -C src");
        assert_eq!(dir.out("wf-state init old -C src -r RESUMED"), "true");
        assert_eq!(dir.out("wf-state init new -C src -r STATE_DIR"), dir.path(".wf-state/new"));
        let listed = dir.json("wf-state list -C src");
        assert_eq!(column(&listed["WORKFLOWS"], "WORKFLOW_ID"), serde_json::json!(["new", "old"]));
    }
}

#[test]
fn a_stored_home_is_followed() {
    let dir = Dir::bare();
    dir.make(&["openspec/changes/add-login/proposal.md"]).git_init();
    let fixture = source("tests/fixtures/state-home-v1");
    dir.run(&["cp", "-R", fixture.to_str().unwrap(), ".wf-state"]).exits(0);
    assert_eq!(dir.out("wf-state get -r FEATURE_DIR"), dir.path("openspec/changes/add-login"));
    assert_eq!(dir.out("wf-state checkpoint load c -r OUT"), dir.path("out.md"));
    dir.make(&["openspec/changes/archive/2026-01-05-add-login/proposal.md"]);
    dir.json("spec-docs add-login | wf-state status -");
    dir.make(&["openspec/changes/archive/2026-01-06-add-login/proposal.md"]);
    dir.refuses("spec-docs add-login | wf-state status -", 2, "2026-01-06-add-login");
}
