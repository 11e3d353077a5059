//! Set-up leaves the user's own rules and hooks their effect.

use serde_json::{Value, json};

use super::{SETTINGS, parsed, round_trip};
use crate::util::{Dir, saved_forms, warns};

const IN_HOME: &str = "../.config/opencode/opencode.json";

/// The patterns of one action, in the order in which OpenCode tries them.
pub fn patterns(dir: &Dir, file: &str, action: &str) -> Vec<String> {
    let rules = &parsed(dir, file)["permission"][action];
    rules.as_object().into_iter().flat_map(|rules| rules.keys().cloned()).collect()
}

#[test]
fn opencodes_rules_go_after_the_users_widest_and_before_the_narrower() {
    let mine = json!({"permission": {
        "bash": {"*": "ask", "spec-tasks --undo *": "deny", "* --force*": "ask"},
        "edit": {"specs/secret/**": "deny"},
    }});
    for text in saved_forms(&format!("{mine:#}\n")).into_iter().chain([mine.to_string()]) {
        for (file, operands) in [("opencode.json", "opencode"), (IN_HOME, "opencode --user")] {
            let dir = Dir::project(&[]);
            round_trip(dir.write(file, &text), operands, || {
                let bash = patterns(&dir, file, "bash");
                assert_eq!(bash[..2], ["*", "spec-root *"]);
                assert_eq!(bash[bash.len() - 2..], ["spec-tasks --undo *", "* --force*"]);
                assert_eq!(patterns(&dir, file, "edit").last().unwrap(), "specs/secret/**");
            });
        }
    }
}

#[test]
fn so_do_they_in_a_list() {
    let rule = |action, resource, effect| json!({"action": action, "resource": resource, "effect": effect});
    let mine = [
        rule("*", "*", "ask"),
        rule("shell", "wf-state *", "deny"),
        rule("edit", "*", "deny"),
        rule("*", "*secret*", "deny"),
    ];
    let dir = Dir::project(&[]);
    round_trip(
        dir.write("opencode.json", json!({"permissions": mine}).to_string()),
        "opencode",
        || {
            let rules = parsed(&dir, "opencode.json")["permissions"].as_array().unwrap().clone();
            let place = |wanted: &Value| rules.iter().position(|rule| rule == wanted).unwrap();
            assert!((1..place(&mine[1])).contains(&place(&rule("shell", "wf-state *", "allow"))));
            assert!(place(&mine[2]) < place(&rule("edit", "specs/**", "allow")));
            assert_eq!(rules.last(), mine.last());
        },
    );
}

#[test]
fn a_rule_that_cannot_go_before_a_restriction_is_left_out() {
    let undo = json!({"bash": {"spec-tasks --undo *": "deny"}});
    for (file, permission, action, left_out) in [
        (IN_HOME, undo.clone(), "bash", "spec-tasks *"),
        ("opencode.jsonc", undo, "bash", "spec-tasks *"),
        (IN_HOME, json!({"edit": {"*.env": "deny"}}), "edit", "specs/**"),
        // An object in the project would take the place of this, for every other file too.
        (IN_HOME, json!({"edit": "ask"}), "edit", "specs/**"),
        ("opencode.json", json!({"*": {"specs/secret/*": "deny"}}), "edit", "specs/**"),
        ("opencode.json", json!({"edit": {"specs/a/*": "deny", "*": "ask"}}), "edit", "specs/**"),
    ] {
        let dir = Dir::project(&[]);
        dir.write("opencode.json", "{}").write(file, json!({"permission": permission}).to_string());
        let reply = dir.json("spec-setup opencode");
        assert!(warns(&reply, &format!("no rule allows '{left_out}',")), "{reply}");
        assert!(!patterns(&dir, "opencode.json", action).contains(&left_out.into()));
        assert!(patterns(&dir, "opencode.json", "bash").contains(&"spec-docs *".into()));
    }
}

#[test]
fn geminis_rules_have_the_lowest_priority() {
    let dir = Dir::project(&[]);
    dir.json("spec-setup gemini --user");
    assert_eq!(dir.out("grep -h ^priority ../.gemini/policies/* | sort -u"), "priority = 0");
}

#[test]
fn our_hook_is_known_whatever_the_user_does_to_its_group() {
    let mine = json!({"type": "command", "command": "date"});
    for (is_first, matcher) in [(true, None), (false, None), (false, Some("startup"))] {
        let dir = Dir::project(&[]);
        dir.json("spec-setup claude");
        let mut settings = parsed(&dir, SETTINGS);
        let group = &mut settings["hooks"]["SessionStart"][0];
        group["hooks"][0]["timeout"] = 5.into();
        group["hooks"].as_array_mut().unwrap().insert(usize::from(!is_first), mine.clone());
        let mut rest = json!({"hooks": [mine]});
        if let Some(matcher) = matcher {
            (group["matcher"], rest["matcher"]) = (matcher.into(), matcher.into());
        }
        dir.write(SETTINGS, format!("{settings:#}"));
        assert_eq!(dir.json("spec-setup claude")["CHANGED"], false);
        dir.json("spec-setup claude --remove");
        assert_eq!(parsed(&dir, SETTINGS), json!({"hooks": {"SessionStart": [rest]}}));
    }
}

#[test]
fn a_harness_may_run_whichever_copy_of_a_skill_it_loads() {
    let dir = Dir::project(&[]);
    dir.out("spec-setup claude && spec-setup codex && spec-setup opencode");
    let lines = dir.out("grep -rho 'md-marker-merge [^)]*$' .*/skills | sort -u");
    assert_eq!(lines.lines().count(), 2);
    let allowed = patterns(&dir, "opencode.json", "bash");
    assert!(lines.lines().all(|line| allowed.contains(&line.into())), "{lines}");
    dir.json("spec-setup gemini --user");
    assert!(dir.read("../.gemini/policies/spec-tools.toml").contains(r"--at-root AGENTS\.md"));
}
