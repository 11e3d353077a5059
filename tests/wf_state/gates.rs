//! What stops a transition: failed checks, conditions, unwritten files and guards.

use serde_json::{Value, json};

use super::{started, walk};
use crate::util::{Dir, saved_forms, warns};

const GUARDED: &str = r#"{"initial": "draft",
 "transitions": {"draft": ["build"], "build": ["draft", "done"], "done": []},
 "guards": {"build": {"values": {"APPROVED": "yes"}, "files": ["plan.md"]}}}
"#;

fn guarded() -> Dir {
    let dir = Dir::project(&[]);
    dir.write("m.json", GUARDED);
    dir
}

fn last_event(dir: &Dir) -> Value {
    let mut event = dir.json("wf-state log show --last 1")["ENTRIES"][0].take();
    event.as_object_mut().unwrap().remove("TIME").unwrap();
    event
}

#[test]
fn an_error_that_is_over_is_not_shown() {
    let dir = started("");
    dir.json("wf-state transition research");
    assert!(dir.out("wf-state fail boom --text").contains("Last error  boom"));
    dir.json("wf-state transition complete");
    assert!(!dir.out("wf-state status --text").contains("boom"));
    assert_eq!(dir.out("wf-state status -r LAST_ERROR"), "boom");
}

#[test]
fn the_hint_for_a_missing_workflow_makes_the_move_possible() {
    for state in ["specify", "plan", "tasks", "complete", "research", "debug"] {
        let dir = Dir::project(&["specs/001-a/spec.md"]);
        let line =
            format!("spec-docs | wf-state transition {state} - --need spec -r CURRENT_STATE");
        let refusal = dir.sh(&line).exits(2).stderr;
        dir.json(refusal.split_once("start it with: ").unwrap().1);
        assert_eq!(dir.out(&line), state);
    }
}

#[test]
fn a_check_that_says_no_says_why() {
    let dir = started("");
    dir.json("wf-state set A=1 N:=2");
    let before = dir.snapshot();
    for passing in ["test A=1 N=2 N:=2", "is initialize"] {
        assert!(dir.json(&format!("wf-state {passing}")).get("FAILED_CHECK").is_none());
    }
    for (failing, why) in [
        ("test A=1 N=3", r#"N is 2, not "3""#),
        ("test A:=1 B=", r#"A is "1", not 1; B is not set"#),
        ("is plan", "workflow 'w' is in initialize, not plan"),
    ] {
        let run = dir.sh(&format!("wf-state {failing}")).exits(1);
        let record: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(record["FAILED_CHECK"], why);
        assert_eq!(run.stderr, format!("wf-state: {why}\n"));
    }
    assert!(before == dir.snapshot());
    dir.refuses("wf-state test", 2, "missing K=TEXT");
    dir.refuses("wf-state test A", 2, "expected K=TEXT");
}

#[test]
fn a_failed_check_holds_through_a_pipe() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/tasks.md", "- [ ] T001 Parse\n");
    dir.json("spec-docs | wf-state init --machine spec --at implement");
    for check in ["spec-tasks --require-done", "wf-state is plan", "wf-state test OK=yes"] {
        for flags in ["", "--force"] {
            let line = format!("{check} 2>/dev/null | wf-state transition complete - {flags}");
            dir.refuses(&line, 1, "cannot move to complete: ");
        }
    }
    dir.sh("wf-state is plan | wf-state set").exits(0);
    dir.refuses("wf-state get FAILED_CHECK", 1, "no key");
    let unread = dir.json("echo '{}' | wf-state transition implement");
    assert!(warns(&unread, "add the operand -"));
    dir.json("spec-tasks --done T001");
    assert_eq!(
        dir.out("spec-tasks --require-done | wf-state transition complete - -r FINISHED"),
        "true"
    );
}

#[test]
fn a_condition_and_a_note_go_with_a_transition() {
    let dir = started("");
    dir.refuses("wf-state transition research --if OK=yes", 1, "OK is not set");
    dir.json("wf-state set OK=no");
    dir.refuses("wf-state transition research --if OK=yes --force", 1, r#"OK is "no""#);
    dir.json("wf-state transition research --if OK=no --note 'it is \"fine\"'");
    assert_eq!(
        last_event(&dir),
        json!({"EVENT": "transition", "FROM": "initialize", "TO": "research", "FORCED": false, "NOTE": "it is \"fine\""})
    );
}

#[test]
fn an_untouched_template_or_a_blank_file_is_not_written() {
    let dir = Dir::project(&[]);
    dir.write(".specify/templates/spec-template.md", "# [FEATURE NAME]\n");
    dir.json("spec-next-id a --create | wf-state init --machine spec");
    dir.write("blank.txt", " \n".repeat(10_000)).write("reports/a.md", "");
    for flag in ["--need", "--require"] {
        for (path, why) in [
            ("specs/001-a/spec.md", "spec.md is still the template"),
            ("spec", "001-a/spec.md is still the template"),
            ("plan", "001-a/plan.md is missing"),
            ("blank.txt", "blank.txt is empty"),
            ("reports", "reports is not a file"),
            ("reports/", "is empty"),
        ] {
            dir.refuses(&format!("wf-state transition plan {flag} {path}"), 1, why);
        }
    }
    dir.make(&["specs/001-a/spec.md", "reports/b.md"]);
    dir.json("wf-state transition plan --need spec --require specs/001-a/spec.md --need reports/");
}

#[test]
fn every_file_of_a_stored_list_must_be_written() {
    let dir = started("");
    let line = |key| format!("wf-state transition research -C sub --need-each {key}");
    dir.make(&["sub/", "r/a.md"]).write("r/b.md", "\n");
    dir.json(r#"wf-state set 'NONE:=[]' 'MIXED:=["r/a.md",1]' TEXT=r/a.md 'HALF:=[{"path":"r/a.md"},{}]'"#);
    dir.out("wf-state push R r/a.md r/b.md && echo r/c.md | wf-state push R --from -");
    dir.json("wf-state push O --object path=r/c.md");
    for (key, status, why) in [
        ("R", 1, format!("{} is empty; {} is missing", dir.path("r/b.md"), dir.path("r/c.md"))),
        ("O.path", 1, "r/c.md is missing".into()),
        ("GONE", 1, "GONE is not set".into()),
        ("NONE", 1, "NONE is empty".into()),
        ("HALF.path", 1, "HALF.path is not set in every item".into()),
        ("MIXED", 2, "1 is not a path".into()),
        ("O", 2, "O.path".into()),
        ("TEXT", 2, "TEXT is not an array".into()),
    ] {
        dir.refuses(&line(key), status, &why);
    }
    dir.make(&["r/b.md", "r/c.md"]).json(&line("R --need-each O.path"));
}

#[test]
fn a_guard_holds_each_time_its_state_is_entered() {
    for machine in saved_forms(GUARDED) {
        let dir = Dir::project(&["sub/"]);
        dir.write("m.json", machine).json("wf-state init w --machine m.json && rm m.json");
        assert!(dir.out("wf-state status --text").contains("build needs APPROVED=yes, plan.md"));
        let both = format!("APPROVED is not set; {} is missing", dir.path("plan.md"));
        dir.refuses("wf-state transition build -C sub", 1, &both);
        dir.make(&["plan.md"]).json("wf-state set APPROVED=yes");
        walk(&dir, "build draft");
        assert_eq!(last_event(&dir)["FORCED"], false);
        dir.json("wf-state set APPROVED=no");
        dir.refuses("wf-state transition build", 1, r#"APPROVED is "no", not "yes""#);
        dir.json("wf-state transition build --force");
        let event = last_event(&dir);
        assert_eq!(event["FORCED"], true);
        assert_eq!(event["UNMET"], json!([r#"APPROVED is "no", not "yes""#]));
    }
}

#[test]
fn a_guard_looks_in_the_stored_feature_in_every_layout() {
    let machine = GUARDED.replace("plan.md", "spec");
    for (specs, document) in [
        ("specs", "spec.md"),
        ("openspec/changes", "proposal.md"),
        (".kiro/specs", "requirements.md"),
    ] {
        let dir = Dir::bare();
        dir.make(&[&format!("{specs}/"), document]).write("m.json", &machine).git_init();
        let feature =
            dir.out("spec-next-id a --create | wf-state init --machine m.json -r FEATURE_DIR");
        dir.json("wf-state set APPROVED=yes");
        dir.refuses("wf-state transition build", 1, &format!("{feature}/{document} is "));
        dir.write(&format!("{feature}/{document}"), "Users export reports.\n");
        dir.json("spec-docs --need spec | wf-state transition build -");
        assert!(specs == "specs" || !dir.has(".specify"));
    }
}

#[test]
fn a_bad_guard_is_refused_at_init() {
    let dir = Dir::project(&[]);
    for (guards, why) in [
        ("[]", r#"m.json: "guards" must map"#),
        (r#"{"z":{"files":["x"]}}"#, "m.json: guards: 'z' is not a state"),
        (r#"{"a":{"value":{}}}"#, "m.json: guards of 'a': unknown key 'value'"),
        (r#"{"a":{"files":"x"}}"#, "m.json: guards of 'a': files: expected a list"),
    ] {
        dir.write(
            "m.json",
            format!(r#"{{"initial":"a","transitions":{{"a":[]}},"guards":{guards}}}"#),
        );
        dir.refuses("wf-state init w --machine m.json", 2, why);
    }
}

#[test]
fn a_workflow_may_start_further_on_but_not_past_a_guard() {
    let dir = started("--at test");
    assert_eq!(dir.out("wf-state status -r NEXT_STATES"), "debug\ndocument");
    let resumed = dir.json("wf-state init w --at plan");
    assert!(resumed["CURRENT_STATE"] == "test" && warns(&resumed, "resumed"));
    dir.refuses("wf-state init v --at tset", 2, "'tset' is not a state");
    dir.refuses("wf-state init v --at test --scope research-only", 2, "research-only");
    assert_eq!(dir.out("wf-state init w --at plan --force -r CURRENT_STATE"), "plan");

    let dir = guarded();
    dir.refuses("wf-state init w --machine m.json --at build", 1, "APPROVED is not set");
    dir.refuses("wf-state init w --machine m.json --at build --force", 1, "APPROVED is not set");
    dir.make(&["plan.md"])
        .json(r#"echo '{"APPROVED":"yes"}' | wf-state init v - --machine m.json --at build"#);
}

#[test]
fn only_guards_change_the_stored_version() {
    let dir = guarded();
    dir.out(
        "wf-state init g --machine m.json && wf-state checkpoint save c A=1 && wf-state init w",
    );
    for (file, version) in [("g/state.json", 2), ("g/checkpoints/c.json", 1), ("w/state.json", 1)] {
        let text = dir.read(&format!(".wf-state/{file}"));
        assert!(text.starts_with(&format!(r#"{{"version":{version},"#)), "{text}");
        assert_eq!(text.contains("guards"), version == 2, "{text}");
    }
}

#[test]
fn a_failed_check_is_not_lost_as_text_or_among_values() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/tasks.md", "- [ ] T001 Draw\n").json("wf-state init w");
    let check = "spec-tasks --require-done 2>/dev/null";
    let transition = "wf-state transition research -w w -";
    dir.refuses(&format!("{check} -r OPEN_COUNT | {transition}"), 2, "standard input is text");
    dir.refuses(&format!("{check} | wf-state get -w w - | {transition}"), 1, "before it failed");
    dir.json(&format!("echo w | {transition}"));
}

#[test]
fn a_feature_that_is_a_file_has_its_documents_found() {
    const SPEC: &str = "docs/superpowers/specs/001-a-design.md";
    let machine = r#"{"initial":"a","transitions":{"a":["b"],"b":["c"],"c":[]},
        "guards":{"c":{"files":["spec","plan","tasks","notes.md"]}}}"#;
    for pick in ["", "--pick FEATURE_ID,FEATURE_DIR"] {
        let dir = Dir::bare();
        dir.write("m.json", machine).make(&["docs/superpowers/plans/001-a.md"]).git_init();
        dir.json(&format!("spec-docs {pick} | wf-state init --machine m.json"));
        let gated = "spec-docs | wf-state transition b - --need spec,plan,tasks";
        dir.refuses(gated, 1, &format!("{SPEC} is missing"));
        dir.make(&[SPEC]).json(gated);
        dir.json("spec-next-id --renumber 001-a --layout superpowers | wf-state rename -");
        dir.out("cp -R . ../copy && : >../copy/docs/superpowers/plans/002-a.md");
        dir.refuses("wf-state transition c", 1, "app/notes.md is missing");
        dir.make(&["notes.md"]).json("wf-state transition c");
        dir.refuses(
            "wf-state transition c -C ../copy",
            1,
            "copy/docs/superpowers/plans/002-a.md is",
        );
    }
}
