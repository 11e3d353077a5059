//! The commands of wf-state.

mod gates;
mod orchestrator;
mod values;

use serde_json::json;

use crate::util::{Dir, column, installed, pick, warns};

fn started(flags: &str) -> Dir {
    let dir = Dir::project(&[]);
    dir.json(&format!("wf-state init w {flags}"));
    dir
}

fn walk(dir: &Dir, states: &str) {
    states.split(' ').for_each(|state| _ = dir.json(&format!("wf-state transition {state}")));
}

#[test]
fn values_keep_their_types_and_digits() {
    let dir = started("");
    dir.json("wf-state set N:=12345678901234567890123 V=1.10 F:=1.10 B:=true E= Q=a=b");
    assert_eq!(
        dir.out("wf-state get"),
        r#"{"N":12345678901234567890123,"V":"1.10","F":1.10,"B":true,"E":"","Q":"a=b"}"#
    );
    assert_eq!(dir.out("wf-state incr N -3 -r N"), "12345678901234567890120");
    assert_eq!(dir.json("wf-state push L a b"), json!({"WORKFLOW_ID": "w", "L": ["a", "b"]}));
    assert_eq!(
        dir.out("wf-state set C=4 >/dev/null && wf-state incr C -r C && wf-state incr D -r D"),
        "5\n1"
    );
    dir.out("wf-state unset V gone && wf-state set --if-absent B=no G=yes");
    assert_eq!(
        dir.json("wf-state get B G V --default none"),
        json!({"B": true, "G": "yes", "V": "none"})
    );
    assert_eq!(dir.out("wf-state get -r V --default none"), "none");
    dir.refuses("wf-state get B V", 1, "no key V");
    dir.refuses("wf-state set A=1 X:=oops", 2, "X: not valid JSON");
    dir.refuses("wf-state set A", 2, "expected K=TEXT");
    dir.refuses("wf-state incr Q", 2, "not a whole number");
    dir.refuses("wf-state push Q x", 2, "not an array");
    dir.refuses("wf-state get --force", 2, "does not go with get");
    dir.refuses("wf-state set '$serde_json::private::Number=x'", 2, "cannot be a key");
}

#[test]
fn a_condition_guards_a_set() {
    let dir = started("");
    dir.json("wf-state set N:=2 S=a");
    dir.refuses("wf-state set X=1 --if S=a --if N=3", 1, "N is 2");
    dir.refuses(r#"wf-state set X=1 --if 'N:="2"'"#, 1, "N is 2");
    dir.refuses("wf-state set X=1 --if Y=", 1, "Y is not set");
    assert_eq!(
        dir.out("wf-state set X=1 --if N=2 -r CHANGED && wf-state set X=1 -r CHANGED"),
        "true\nfalse"
    );
}

#[test]
fn a_record_is_stored_less_its_address() {
    let dir = started("");
    dir.json(r#"echo '{"WORKFLOW_ID":"w","FEATURE_ID":"other","REPO_ROOT":".","WARNINGS":["x"],"A":1}' | wf-state set"#);
    assert_eq!(dir.json("wf-state get"), json!({"FEATURE_ID": "other", "A": 1}));
}

#[test]
fn any_text_comes_back_exactly() {
    const BITS: [&str; 22] = [
        "'",
        "\"",
        "\n",
        "\r\n",
        "\\",
        "$(touch x)",
        "`touch x`",
        "$HOME",
        "!",
        " ",
        "\t",
        "é",
        "导",
        "😀",
        "\u{feff}",
        "\x01",
        "\x7f",
        "{",
        "-",
        "=",
        "%s",
        "a",
    ];
    let (dir, mut rng) = (started(""), fastrand::Rng::with_seed(3));
    let shells: Vec<_> =
        ["sh", "dash", "bash", "zsh"].into_iter().filter(|shell| installed(shell)).collect();
    for i in 0..90 {
        let text: String = (0..rng.usize(1..9)).map(|_| pick(&mut rng, &BITS)).collect();
        match i % 3 {
            0 => dir.run(&["wf-state", "set", &format!("K={text}")]),
            1 => dir.write("in", &text).sh("wf-state set K --from in"),
            _ => dir.write("in", &text).sh("cat in | wf-state set K --from -"),
        }
        .exits(0);
        assert_eq!(dir.json("wf-state get"), json!({"K": text}));
        assert_eq!(dir.out("wf-state get -r K"), text);
        for shell in &shells {
            assert_eq!(
                dir.run(&[shell, "-c", r#"eval "$(wf-state get --shell)" && printf %s "$K""#])
                    .exits(0)
                    .stdout,
                text,
                "{shell}"
            );
        }
    }
    assert!(!dir.has("x"));
}

#[test]
fn the_table_decides_what_may_follow() {
    let dir = started("");
    dir.refuses("wf-state transition test", 1, "allowed: research");
    dir.refuses("wf-state transition tset --force", 2, "not a state");
    dir.refuses("wf-state transition research --require notes.md", 1, "notes.md is missing");
    dir.write("notes.md", "\n").refuses(
        "wf-state transition research --require notes.md",
        1,
        "is empty",
    );
    dir.make(&["notes.md"]).json("wf-state transition research --require notes.md");
    let before = dir.snapshot();
    dir.json("wf-state transition research && wf-state is research >/dev/null");
    assert!(before == dir.snapshot());
    assert_eq!(dir.sh("wf-state is plan").exits(1).json()["CURRENT_STATE"], "research");
    dir.json("wf-state transition test --force");
    assert_eq!(dir.json("wf-state log show")["ENTRIES"][1]["FORCED"], true);
    walk(&dir, "debug test document complete");
    let status = dir.json("wf-state status");
    assert_eq!(
        status["COMPLETED_STATES"],
        json!(["initialize", "research", "test", "debug", "document"])
    );
    assert!(status["FINISHED"] == true && status["WORKFLOW_SCOPE"] == "full-implementation");
    dir.refuses("wf-state init w", 1, "--force");
}

#[test]
fn a_scope_ends_the_workflow_early() {
    let dir = started("--scope research-only");
    let status = dir.json(
        "wf-state transition research --pick NEXT_STATES,TERMINAL_STATE,IS_TERMINAL,FINISHED",
    );
    assert_eq!(
        status,
        json!({"NEXT_STATES": ["complete"], "TERMINAL_STATE": "research", "IS_TERMINAL": true, "FINISHED": false})
    );
    dir.refuses("wf-state transition plan", 1, "allowed: complete");
    dir.refuses("wf-state init v --scope quick", 2, "research-and-plan");
    walk(
        &started("--machine spec"),
        "clarify plan tasks analyze specify plan tasks implement complete",
    );
}

#[test]
fn a_custom_machine_is_checked_and_copied() {
    let dir = Dir::project(&[]);
    for (machine, why) in [
        ("[]", "expected a JSON object"),
        (r#"{"transitions":{}}"#, "initial"),
        (r#"{"initial":"a"}"#, "transitions"),
        (r#"{"initial":"x","transitions":{"a":[]}}"#, "initial: 'x' is not a state"),
        (r#"{"initial":"a","transitions":{"a":["b"]}}"#, "transitions of 'a': 'b' is not a state"),
        (r#"{"initial":"a","transitions":{"a":"a"}}"#, "expected a list"),
        (r#"{"initial":"a","transitions":{"a":[]},"scopes":{"q":"z"}}"#, "scope 'q'"),
        (r#"{"initial":"a","transitions":{"a":[]},"scope":{}}"#, "unknown key 'scope'"),
    ] {
        dir.write("m.json", machine).refuses("wf-state init w --machine m.json", 2, why);
    }
    dir.write("m.json", "\u{feff}{\"initial\":\"a\",\r\n\"transitions\":{\"a\":[\"b\"],\"b\":[]}}");
    assert_eq!(dir.out("wf-state init w --machine m.json -r TERMINAL_STATE && rm m.json && wf-state transition b -r FINISHED"), "b\ntrue");
}

#[test]
fn retries_are_counted_per_state() {
    let dir = started("--description 'Ship it'");
    walk(&dir, "research plan implement test");
    assert_eq!(dir.out("wf-state fail one --max-retries 1 -r RETRY_COUNT && wf-state transition debug -r RETRY_COUNT"), "1\n0");
    walk(&dir, "test");
    assert!(dir.sh("wf-state fail 2 tests - failed --max-retries 1").exits(1).stdout.is_empty());
    let summary = "\
w: Ship it
  Path        ✓ initialize → ✓ research → ✓ plan → ✓ implement → ✓ test → ✓ debug → ▶ test
  State       test (failed 2 times)
  Next        debug or document
  Scope       full-implementation, ends at complete
  Last error  2 tests - failed";
    assert_eq!(dir.out("wf-state status --text"), summary);
    assert_eq!(
        dir.json("wf-state fail stop --final --pick FINISHED,FAILED"),
        json!({"FINISHED": true, "FAILED": true})
    );
    dir.refuses("wf-state transition debug", 1, "failed for good");
    assert_eq!(dir.out("wf-state transition debug --force -r FINISHED"), "false");
}

#[test]
fn init_resumes_and_only_force_wipes() {
    let dir = started("");
    dir.out("wf-state set A=1 && wf-state transition research && wf-state checkpoint save c A=1");
    let resumed = dir.json(r#"echo '{"FEATURE_ID":"w","A":2}' | wf-state init --machine spec"#);
    assert!(
        resumed["RESUMED"] == true
            && resumed["CURRENT_STATE"] == "research"
            && warns(&resumed, "its own machine")
    );
    assert_eq!(dir.json("wf-state get"), json!({"A": "1", "FEATURE_ID": "w"}));
    assert_eq!(dir.out("wf-state init w --force -r RESUMED && wf-state get && wf-state log show -r ENTRIES && wf-state checkpoint list -r CHECKPOINTS"), "false\n{}");
}

#[test]
fn checkpoints_and_logs_come_back() {
    let dir = started("");
    dir.out(r#"wf-state checkpoint save z N:=1 && wf-state transition research && echo '{"B":[2]}' | wf-state checkpoint save a"#);
    assert_eq!(
        [dir.json("wf-state checkpoint load z"), dir.json("wf-state checkpoint load a")],
        [json!({"N": 1}), json!({"B": [2]})]
    );
    assert_eq!(
        column(&dir.json("wf-state checkpoint list")["CHECKPOINTS"], "STATE"),
        json!(["initialize", "research"])
    );
    dir.refuses("wf-state checkpoint load b", 1, "checkpoints: a, z");
    dir.out(&format!(
        "wf-state log add l N:=1 && wf-state log add l N:=2 PAD={}",
        "x".repeat(50_000)
    ));
    dir.out(r#"printf '{"N":' >>.wf-state/w/logs/l.jsonl && wf-state log add l N:=3"#);
    for (flags, numbers) in
        [("", json!([1, 2, 3])), ("--last 2", json!([2, 3])), ("--last 9", json!([1, 2, 3]))]
    {
        let record = dir.json(&format!("wf-state log show l {flags}"));
        assert!(
            column(&record["ENTRIES"], "N") == numbers
                && warns(&record, "torn")
                && record["ENTRIES"][0]["TIME"].is_string()
        );
    }
}
