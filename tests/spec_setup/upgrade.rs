//! A project that release 1.1.0 set up, with receipts of format 1.

use serde_json::json;

use super::respect::patterns;
use super::{SETTINGS, parsed};
use crate::util::{Dir, source};

/// The user's settings, from before that release added to them.
const CLAUDES: &str = "{\n  \"permissions\": {\"allow\": [\"Bash(make *)\"]}\n}\n";
const OPENCODES: &str = "{\n  \"permission\": {\n    \"bash\": {\n      \"*\": \"ask\",\n      \
    \"spec-tasks --undo *\": \"deny\"\n    }\n  }\n}\n";

fn set_up_by_1_1_0() -> Dir {
    let dir = Dir::project(&[]);
    dir.run(&["cp", "-R", source("tests/fixtures/receipt-v1/.").to_str().unwrap(), "."]).exits(0);
    dir
}

#[track_caller]
fn assert_all_is_taken_back(dir: &Dir) {
    dir.out("spec-setup claude --remove && spec-setup opencode --remove");
    assert_eq!([dir.read(SETTINGS), dir.read("opencode.json")], [CLAUDES, OPENCODES]);
    assert_eq!(dir.out("ls -A .claude"), "settings.json");
    assert!(!dir.has(".opencode"));
}

#[test]
fn it_can_be_taken_back_as_it_is() {
    assert_all_is_taken_back(&set_up_by_1_1_0());
}

#[test]
fn it_is_brought_up_to_date_and_then_taken_back() {
    let (dir, fresh) = (set_up_by_1_1_0(), Dir::project(&[]));
    let survey = dir.sh("spec-setup --check").exits(1).json();
    assert_eq!(survey["OUTDATED"], json!(["claude", "opencode"]));
    dir.out("spec-setup -r RUN | sh && spec-setup --check");
    fresh.json("spec-setup claude");
    dir.out(&format!("diff -r .claude/skills {}", fresh.path(".claude/skills")));
    assert_eq!(parsed(&dir, SETTINGS)["hooks"], parsed(&fresh, SETTINGS)["hooks"]);
    assert_eq!(patterns(&dir, "opencode.json", "bash").last().unwrap(), "spec-tasks --undo *");
    assert_eq!(parsed(&dir, ".claude/spec-setup.json")["version"], 1);
    assert_all_is_taken_back(&dir);
}

#[test]
fn its_hook_is_renewed_with_what_the_user_added() {
    let dir = set_up_by_1_1_0();
    let mut settings = parsed(&dir, SETTINGS);
    let group = &mut settings["hooks"]["SessionStart"][0];
    group["matcher"] = "compact".into();
    group["hooks"].as_array_mut().unwrap().push(json!({"type": "command", "command": "date"}));
    dir.write(SETTINGS, settings.to_string()).json("spec-setup claude");
    let hooks = crate::manual::read("contrib/claude-code/hooks/hooks.json");
    let ours: serde_json::Value = serde_json::from_str(&hooks).unwrap();
    settings["hooks"]["SessionStart"][0]["hooks"][0] =
        ours["hooks"]["SessionStart"][0]["hooks"][0].clone();
    assert_eq!(parsed(&dir, SETTINGS)["hooks"], settings["hooks"]);
    dir.json("spec-setup claude --remove");
    assert_eq!(dir.read(SETTINGS).matches("\"command\":").count(), 1);
}
