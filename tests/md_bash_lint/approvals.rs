//! `--allow` against what Claude Code did. `.ci/steps/lint-verdicts` runs the same lines in it.

use serde_json::{Value, json};

use super::fenced;
use crate::util::{Dir, column, source};

#[test]
fn allow_agrees_with_the_recorded_verdicts() {
    let fixture = source("tests/fixtures/claude-verdicts");
    let verdicts = std::fs::read_to_string(fixture.join("verdicts.jsonl")).unwrap();
    let verdicts: Vec<Value> = verdicts.lines().map(|v| serde_json::from_str(v).unwrap()).collect();
    let dir = Dir::project(&[]);
    for (number, verdict) in verdicts.iter().enumerate() {
        dir.write(&format!("lines/{number}.md"), fenced(verdict["line"].as_str().unwrap()));
    }
    let settings = fixture.join("settings.json");
    let flags = ["--disable", "multiline,comment", "--allow", settings.to_str().unwrap()];
    let record = dir.run(&[&["md-bash-lint", "lines"], &flags[..]].concat()).exits(1).json();
    let files = column(&record["FINDINGS"], "FILE");
    for (number, verdict) in verdicts.iter().enumerate() {
        let file = json!(dir.path(&format!("lines/{number}.md")));
        assert_eq!(files.as_array().unwrap().contains(&file), verdict["asks"], "{verdict}");
    }
}

#[test]
fn a_denied_command_is_found_wherever_it_hides() {
    let dir = Dir::project(&[]);
    for (rule, code) in [
        ("Bash(rm *)", "echo `rm x`"),
        ("Bash(rm *)", "cat <<E\n$(rm x)\nE"),
        ("Bash(rm *)", "FOO=1 rm x"),
        ("Bash(rm *)", "timeout -s KILL 3 'rm' x"),
        ("Bash(rm *)", "ls | xargs -0 rm"),
        ("*", "ls"),
    ] {
        let settings = json!({"permissions": {"allow": ["Bash"], "deny": [rule]}});
        dir.write("s.json", settings.to_string()).write("p.md", fenced(code));
        let run = dir.sh("md-bash-lint --allow s.json --text p.md").exits(1);
        assert!(run.stdout.contains("matches the deny rule"), "{}", run.dump);
    }
}

#[test]
fn ten_thousand_rules_each_find_their_block() {
    let dir = Dir::project(&[]);
    let rules: Vec<_> = (1..10_000).map(|n| format!("Bash(npm run task{n} *)")).collect();
    let blocks: String = (0..10_000).map(|n| fenced(&format!("npm run task{n} -s"))).collect();
    dir.write("s.json", json!({"permissions": {"allow": rules}}).to_string()).write("p.md", blocks);
    let record = dir.sh("md-bash-lint --allow s.json p.md").exits(1).json();
    assert_eq!(column(&record["FINDINGS"], "LINE"), json!([2]));
}
