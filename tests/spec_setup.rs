//! `spec-setup`. Its Spec Kit operands are in `spec_kit.rs`.

mod git;
mod respect;
mod upgrade;

use serde_json::{Value, json};

use crate::util::{Dir, TOOLS, column, saved_forms, source, utf16, warns};

const HARNESSES: [&str; 5] = ["claude", "gemini", "opencode", "cursor", "codex"];
const SETTINGS: &str = ".claude/settings.json";
const PLAN_SKILL: &str = ".claude/skills/spec-tools-plan/SKILL.md";

fn parsed(dir: &Dir, file: &str) -> Value {
    serde_json::from_str(dir.read(file).trim_start_matches('\u{feff}')).unwrap()
}

fn allowed(dir: &Dir) -> Vec<String> {
    serde_json::from_value(parsed(dir, SETTINGS)["permissions"]["allow"].clone()).unwrap()
}

/// Installs, checks and removes, each twice, and calls `inspect` while it is installed.
#[track_caller]
pub fn round_trip(dir: &Dir, operands: &str, inspect: impl FnOnce()) {
    let line = |flags: &str| format!("spec-setup {operands} {flags}");
    let before = dir.snapshot();
    let foreseen = dir.sh(&line("--check -r FILES")).exits(1).stdout;
    assert!(before == dir.snapshot(), "--check wrote");
    assert_eq!(dir.sh(&line("-r FILES")).exits(0).stdout, foreseen);
    let installed = dir.snapshot();
    assert_eq!(dir.json(&line(""))["CHANGED"], false);
    assert_eq!(dir.json(&line("--check"))["FILES"], json!([]));
    dir.sh(&line("--remove --check")).exits(1);
    assert!(installed == dir.snapshot(), "a second run wrote");
    inspect();
    assert_eq!(dir.json(&line("--remove"))["CHANGED"], true);
    assert_eq!(dir.json(&line("--remove"))["CHANGED"], false);
    assert!(before == dir.snapshot(), "--remove left a trace");
}

#[test]
fn each_harness_is_set_up_in_the_project_or_the_home_and_leaves_no_trace() {
    for (harness, context_file, project_dir, user_dir) in [
        ("claude", "CLAUDE.md", ".claude", ".claude"),
        ("gemini", "GEMINI.md", ".gemini", ".gemini"),
        ("opencode", "AGENTS.md", ".opencode", ".config/opencode"),
        ("cursor", "AGENTS.md", ".cursor", ".cursor"),
        ("codex", "AGENTS.md", ".agents", ".agents"),
    ] {
        let dir = Dir::project(&[]);
        let check_skills = |skills: &str| {
            for source in std::fs::read_dir(source("contrib/claude-code/skills")).unwrap() {
                let name = format!("spec-tools-{}", source.unwrap().file_name().display());
                let skill = dir.read(&format!("{skills}/{name}/SKILL.md"));
                assert!(skill.starts_with(&format!("---\nname: {name}\n")), "{skill}");
                assert!(!skill.contains("spec-tools:"), "{skill}");
                assert_eq!(skill.contains("\nallowed-tools:"), harness == "claude");
            }
            assert!(dir.read(&format!("{skills}/spec-tools-plan/SKILL.md")).contains(context_file));
        };
        round_trip(&dir, harness, || {
            check_skills(&format!("{project_dir}/skills"));
            assert_eq!(dir.out("ls -A .."), "app");
        });
        round_trip(&dir, &format!("{harness} --user"), || {
            check_skills(&format!("../{user_dir}/skills"));
            assert_eq!(dir.out("ls -A"), ".specify");
        });
    }
}

#[test]
fn the_rules_cover_the_skills_and_no_more() {
    let dir = Dir::project(&[]);
    dir.json("spec-setup claude");
    let rules = allowed(&dir);
    for tool in TOOLS {
        let is_open = !["spec-setup", "md-marker-merge"].contains(&tool);
        assert_eq!(rules.contains(&format!("Bash({tool} *)")), is_open, "{tool}");
    }
    assert!(rules.contains(&"Skill(spec-tools-plan)".into()));
    assert!(parsed(&dir, SETTINGS)["hooks"]["SessionStart"][0]["hooks"][0]["command"].is_string());
    // Without their own grants, the skills' lines depend on the settings alone.
    dir.out("grep -hv -e ^allowed-tools: -e ' git ' .claude/skills/*/SKILL.md >all.md");
    dir.json("md-bash-lint --allow .claude/settings.json all.md");
    assert!(!rules.iter().any(|rule| rule.contains("git")), "only the worker skill may commit");
    dir.write("other.md", "```bash\nmd-marker-merge .claude/settings.json --from x\n```\n");
    dir.sh("md-bash-lint --allow .claude/settings.json other.md").exits(1);
}

#[test]
fn each_harness_gets_the_rules_in_its_own_form() {
    let dir = Dir::project(&[]);
    assert!(warns(&dir.json("spec-setup gemini"), "--user"));
    dir.out("spec-setup opencode && spec-setup cursor && spec-setup gemini --user");
    assert!(dir.json("spec-setup gemini")["WARNINGS"].is_null());
    let opencode = &parsed(&dir, "opencode.json")["permission"];
    assert_eq!(opencode["bash"]["md-marker-merge --at-root AGENTS.md --block STACK"], "allow");
    assert_eq!([&opencode["bash"]["wf-state *"], &opencode["edit"]["specs/**"]], ["allow"; 2]);
    let cursor = dir.read(".cursor/cli.json");
    assert!(cursor.contains("\"Shell(wf-state)\"") && cursor.contains("\"deny\": []"));
    assert!(!cursor.contains("md-marker-merge"));
    let policy = dir.read("../.gemini/policies/spec-tools.toml");
    assert!(policy.contains(r#"'md-marker-merge --at-root GEMINI\.md --block STACK"'"#));
    assert!(policy.contains("  \"wf-state\",\n") && !policy.contains("\"md-marker-merge\""));
}

#[test]
fn only_the_projects_own_specs_may_be_edited() {
    let edits = |dir: &Dir| {
        dir.json("spec-setup claude");
        allowed(dir).into_iter().filter(|rule| rule.starts_with("Edit")).collect::<Vec<_>>()
    };
    assert_eq!(
        edits(Dir::bare().make(&["openspec/changes/a/tasks.md"])),
        ["Edit(/openspec/changes/**)"]
    );
    assert_eq!(edits(Dir::bare().make(&[".kiro/specs/a/tasks.md"])), ["Edit(/.kiro/specs/**)"]);
    let dir = Dir::project(&[]);
    assert_eq!(edits(&dir), ["Edit(/specs/**)"]);
    let moved =
        |to| edits(dir.write(".specify/spec-tools.json", json!({"specs_dir": to}).to_string()));
    assert_eq!(moved("docs/specs"), ["Edit(/docs/specs/**)"]);
    for too_wide in [".", "..", "*", ".claude"] {
        assert!(moved(too_wide).is_empty(), "{too_wide}");
        assert!(warns(&dir.json("spec-setup claude"), "no rule allows edits"));
    }
    dir.json("spec-setup claude --user");
    assert!(!dir.read("../.claude/settings.json").contains("Edit("));
}

#[test]
fn the_edit_rules_follow_the_layouts_patterns() {
    for (layout, expected) in [
        (json!({"tasks": "TODO.md"}), &["TODO.md"][..]),
        (json!({"tasks": "docs/plans/{name}.md"}), &["docs/plans/*.md"]),
        (
            json!({"tasks": "work/{name}/todo.md", "spec": "work/{name}/brief.md"}),
            &["work/*/brief.md", "work/*/todo.md"],
        ),
        (json!({"tasks": "src/{name}/TODO.md"}), &["src/*/TODO.md"]),
        (
            json!("superpowers"),
            &["docs/superpowers/specs/*-design.md", "docs/superpowers/plans/*.md"],
        ),
        (json!({"tasks": ".claude/plans/{name}.md"}), &[".claude/plans/*.md"]),
        (json!({"tasks": "{name}.md"}), &[]),
        (json!({"tasks": "claude.md"}), &[]),
        (json!({"tasks": "Makefile"}), &[]),
        (json!({"tasks": ".claude/skills/{name}/SKILL.md"}), &[]),
    ] {
        let dir = Dir::project(&[]);
        dir.write("spec-tools.json", json!({"layout": layout}).to_string());
        let reply = dir.json("spec-setup claude && spec-setup opencode >/dev/null");
        assert_eq!(warns(&reply, "no rule allows edits"), expected.is_empty(), "{layout}");
        let rules = allowed(&dir);
        let edits = rules.iter().filter_map(|rule| rule.strip_prefix("Edit(/")?.strip_suffix(')'));
        assert_eq!(edits.collect::<Vec<_>>(), expected);
        assert_eq!(respect::patterns(&dir, "opencode.json", "edit"), expected);
    }
}

#[test]
fn where_no_feature_is_found_it_prints_the_setting_that_finds_one() {
    let dir = Dir::bare();
    dir.write("TODO.md", "- [ ] Paint the shed\n").git_init();
    assert!(dir.out("spec-setup --text").contains(&dir.out("spec-setup -r SETTINGS.0")));
    dir.out("spec-setup -r SETTINGS.0 >../setting && mv ../setting spec-tools.json");
    assert_eq!(dir.out("spec-tasks -r NEXT.TEXT"), "Paint the shed");
    assert_eq!(dir.json("spec-setup")["SETTINGS"], json!([]));
}

#[test]
fn the_users_settings_stay_in_order_however_they_were_saved() {
    let mine = "{\n\t\"z\": 1.50,\n\t\"permissions\": {\n\t\t\"deny\": [\"Read(caf\\u00e9)\"],\n\t\t\"allow\": [\n\t\t\t\"Bash(wf-state *)\"\n\t\t]\n\t},\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": []}]}\n}\n";
    for text in saved_forms(mine) {
        let dir = Dir::project(&[]);
        round_trip(dir.write(SETTINGS, &text), "claude", || {
            let merged = dir.read(SETTINGS);
            assert!(merged.starts_with(text.split_inclusive("*)\"").next().unwrap()), "{merged}");
            assert_eq!(merged.matches("Bash(wf-state *)").count(), 1);
            let line_end = if text.contains('\r') { "\r\n" } else { "\n" };
            assert_eq!(merged.matches(line_end).count(), merged.matches('\n').count());
            assert_eq!(parsed(&dir, SETTINGS)["hooks"]["SessionStart"][0], json!({"hooks": []}));
        });
    }
}

#[test]
fn opencodes_comments_short_forms_and_lists_are_understood() {
    let dir = Dir::project(&[]);
    dir.write("opencode.jsonc", "{\n  // Ask first.\n  \"permission\": \"ask\",\n}\n");
    round_trip(&dir, "opencode", || {
        let start =
            "{\n  // Ask first.\n  \"permission\": {\n    \"*\": \"ask\",\n    \"bash\": {\n";
        assert!(dir.read("opencode.jsonc").starts_with(start) && !dir.has("opencode.json"));
    });
    round_trip(dir.write("opencode.json", r#"{"permissions": []}"#), "opencode", || {
        let rule = json!({"action": "shell", "resource": "spec-root *", "effect": "allow"});
        assert_eq!(parsed(&dir, "opencode.json")["permissions"][0], rule);
    });
    dir.write("opencode.json", r#"{"permission": {"bash": {"wf-state *": "deny"}}}"#);
    assert!(warns(&dir.json("spec-setup opencode"), "wf-state *' stays \"deny\""));
    assert_eq!(parsed(&dir, "opencode.json")["permission"]["bash"]["wf-state *"], "deny");
}

#[test]
fn what_the_user_adds_afterwards_survives_removal() {
    let dir = Dir::project(&[]);
    dir.json("spec-setup claude");
    let mut settings = parsed(&dir, SETTINGS);
    settings["permissions"]["allow"].as_array_mut().unwrap().insert(2, "Bash(make *)".into());
    dir.write(SETTINGS, settings.to_string()).make(&[".claude/skills/spec-tools-plan/notes.md"]);
    assert_eq!(dir.json("spec-setup claude")["CHANGED"], false);
    dir.json("spec-setup claude --remove");
    assert_eq!(parsed(&dir, SETTINGS), json!({"permissions": {"allow": ["Bash(make *)"]}}));
    assert_eq!(
        dir.out("find .claude/skills -mindepth 2"),
        ".claude/skills/spec-tools-plan/notes.md"
    );
}

#[test]
fn settings_that_cannot_be_read_are_refused_and_kept() {
    let dir = Dir::project(&[]);
    for (text, words) in [
        (&b"{\"a\": 1,}"[..], "trailing comma"),
        (b"{\n// note\n}", "line 2 column 1; this file may hold no comment"),
        (b"[]", "expected a JSON object"),
        (br#"{"permissions": {"allow": "all"}}"#, "permissions.allow is no array"),
        (br#"{"hooks": []}"#, "hooks is no object"),
        (b"{\"a\": \"caf\xe9\"}", "not UTF-8"),
        (&utf16("{}"), "UTF-16"),
        (format!("{{}}{}", " ".repeat(2 << 20)).as_bytes(), "limit of 2 MiB"),
    ] {
        dir.write(SETTINGS, text).refuses("spec-setup claude", 2, words);
    }
}

#[test]
fn a_skill_that_is_not_as_we_wrote_it_is_refused_and_kept() {
    let dir = Dir::project(&[PLAN_SKILL]);
    dir.refuses("spec-setup claude", 2, "is not spec-setup's");
    assert_eq!(dir.out("spec-setup claude --remove -r CHANGED"), "false");
    dir.out("rm -r .claude && spec-setup claude");
    let skill = dir.read(PLAN_SKILL);
    dir.write(PLAN_SKILL, format!("{skill}Mine.\n"));
    dir.refuses("spec-setup claude", 2, "was edited");
    dir.refuses("spec-setup claude --remove", 2, "was edited");
    assert!(warns(&dir.json("spec-setup"), "was edited"));
    // A checkout that changes line ends has edited nothing.
    dir.write(PLAN_SKILL, skill.replace('\n', "\r\n")).json("spec-setup claude --check");
    dir.json("spec-setup claude --remove");
    assert!(!dir.has(".claude"));
}

#[test]
fn what_an_earlier_release_wrote_is_updated_or_dropped() {
    let dir = Dir::project(&[]);
    let dropped = ".claude/skills/spec-tools-gone/SKILL.md";
    // This is the checksum of "a".
    let receipt = json!({
        "version": 1,
        "directories": [".claude/skills/spec-tools-gone"],
        "files": {PLAN_SKILL: "af63dc4c8601ec8c", dropped: "af63dc4c8601ec8c"},
        "settings": [{"at": ["permissions", "allow"], "item": "Bash(gone *)"}],
    });
    dir.write(PLAN_SKILL, "a").write(dropped, "a");
    dir.write(SETTINGS, r#"{"permissions": {"allow": ["Bash(gone *)", "Bash(make *)"]}}"#);
    dir.write(".claude/spec-setup.json", receipt.to_string());
    assert!(dir.sh("spec-setup --check").exits(1).stderr.contains("out of date: claude"));
    dir.json("spec-setup claude");
    assert!(
        dir.read(PLAN_SKILL).contains("spec-stack") && !dir.has(".claude/skills/spec-tools-gone")
    );
    assert_eq!(allowed(&dir)[..2], ["Bash(make *)", "Bash(spec-root *)"]);
    dir.json("spec-setup --check");
    dir.write(".claude/spec-setup.json", r#"{"version": 2}"#);
    dir.refuses("spec-setup claude", 2, "a later spec-setup");
}

/// A receipt that names `file` as holding the text "a".
fn receipt_of(file: &str) -> String {
    let files = json!({file: "af63dc4c8601ec8c"});
    json!({"version": 1, "directories": [], "files": files, "settings": []}).to_string()
}

#[track_caller]
fn refuses_both_ways(dir: &Dir, operands: &str, words: &str) {
    dir.refuses(&format!("spec-setup {operands}"), 2, words);
    dir.refuses(&format!("spec-setup {operands} --remove"), 2, words);
}

#[test]
fn a_receipt_cannot_have_another_file_deleted() {
    for (operands, base, own_dir, file) in [
        ("claude", ".", ".claude", "src/main.rs"),
        ("claude", ".", ".claude", ".claude/settings.local.json"),
        ("claude", ".", ".claude", ".claude/skills/mine/SKILL.md"),
        ("claude", ".", ".claude", ".claude/skills/spec-tools-plan/notes.md"),
        ("cursor", ".", ".cursor", PLAN_SKILL),
        ("gemini --user", "..", ".gemini", "notes.txt"),
        ("spec-kit", ".", ".specify/spec-tools-preset", ".specify/memory/constitution.md"),
        ("manual", "../.local", "share/spec-tools", "share/man/man1/other.1"),
    ] {
        let dir = Dir::project(&[]);
        dir.write(".specify/init-options.json", r#"{"speckit_version": "1.2.3"}"#);
        dir.write(&format!("{base}/{file}"), "a");
        dir.write(&format!("{base}/{own_dir}/spec-setup.json"), receipt_of(file));
        refuses_both_ways(&dir, operands, &format!("names the file {file}, which"));
    }
}

#[test]
fn a_receipt_cannot_reach_another_file_through_a_link() {
    for (link, file) in [
        ("../../../docs/SKILL.md .claude/skills/spec-tools-plan/SKILL.md", PLAN_SKILL),
        ("../../docs .claude/skills/spec-tools-old", ".claude/skills/spec-tools-old/SKILL.md"),
    ] {
        let dir = Dir::project(&[".claude/skills/spec-tools-plan/"]);
        dir.write("docs/SKILL.md", "a").write(".claude/spec-setup.json", receipt_of(file));
        dir.out(&format!("ln -s {link}"));
        refuses_both_ways(&dir, "claude", &format!("{file} is reached through a link"));
    }
}

#[test]
fn a_receipt_cannot_have_another_directory_or_setting_removed() {
    let dir = Dir::project(&["uploads/"]);
    dir.write(SETTINGS, r#"{"model": "m", "permissions": {"deny": ["Read(.env)"]}}"#);
    for (key, entry, words) in [
        ("directories", json!("uploads"), "the directory uploads"),
        ("settings", json!({"at": ["model"], "value": "m"}), "the setting model"),
        (
            "settings",
            json!({"at": ["permissions", "deny"], "item": "Read(.env)"}),
            "the setting permissions.deny",
        ),
    ] {
        let mut receipt = json!({"version": 1, "directories": [], "files": {}, "settings": []});
        receipt[key] = json!([entry]);
        dir.write(".claude/spec-setup.json", receipt.to_string());
        refuses_both_ways(&dir, "claude", words);
    }
}

#[test]
fn nothing_is_written_outside_the_project_unasked() {
    let dir = Dir::project(&["../elsewhere/"]);
    dir.out("ln -s ../elsewhere .claude");
    dir.refuses("spec-setup claude", 2, "outside the project");
    dir.refuses("cd .. && spec-setup claude", 2, "--user");
    round_trip(&dir, "claude --allow-outside", || assert!(dir.has("../elsewhere/settings.json")));
    dir.json("CLAUDE_CONFIG_DIR=$HOME/a spec-setup claude --user");
    dir.json("XDG_CONFIG_HOME=$HOME/b spec-setup opencode --user");
    assert!(dir.has("../a/settings.json") && dir.has("../b/opencode/opencode.json"));
}

#[test]
fn bad_usage_changes_nothing() {
    let dir = Dir::project(&[]);
    dir.refuses("spec-setup claude -r TYPO", 1, "TYPO");
    dir.refuses("spec-setup cluade", 2, "did you mean claude?");
    dir.refuses("spec-setup claude cursor", 2, "unexpected operand");
    dir.refuses("spec-setup --remove", 2, "needs a command");
    dir.refuses("spec-setup shims --user", 2, "does not go with");
    dir.refuses("spec-setup claude --prefix x", 2, "does not go with");
}

#[test]
fn runs_at_the_same_time_add_each_rule_once() {
    let dir = Dir::project(&[]);
    let before = dir.snapshot();
    let runs = dir.race((0..6).map(|_| "spec-setup claude -r CHANGED".to_owned()));
    let outputs: Vec<_> = runs.into_iter().map(|run| run.exits(0).stdout).collect();
    assert_eq!(outputs.iter().filter(|changed| *changed == "true\n").count(), 1);
    assert_eq!(dir.read(SETTINGS).matches("Bash(wf-state *)").count(), 1);
    dir.json("spec-setup claude --remove");
    assert!(before == dir.snapshot());
}

#[test]
fn with_no_operand_it_says_what_it_found_and_what_to_run() {
    let dir = Dir::project(&["GEMINI.md", ".cursor/"]);
    dir.write(".specify/init-options.json", r#"{"script": "py", "speckit_version": "1.2.3"}"#);
    let before = dir.snapshot();
    let expected = json!({
        "REPO_ROOT": dir.path(""),
        "LAYOUT": "spec-kit",
        "HARNESSES": ["gemini", "cursor"],
        "SPEC_KIT_VERSION": "1.2.3",
        "SCRIPT_KIND": "py",
        "INSTALLED": [],
        "OUTDATED": [],
        "SETTINGS": [],
        "RUN": ["spec-setup gemini --user", "spec-setup cursor", "spec-setup spec-kit"],
    });
    assert_eq!(dir.json("spec-setup --check"), expected);
    assert!(dir.out("spec-setup --text").contains("1.2.3, with py scripts\n"));
    assert!(before == dir.snapshot());
    dir.out("spec-setup -r RUN | sh");
    let survey = dir.json("spec-setup --check");
    assert_eq!(survey["INSTALLED"], json!(["cursor", "spec-kit"]));
    assert_eq!(survey["RUN"], json!(["specify preset add --dev .specify/spec-tools-preset"]));
    for harness in HARNESSES {
        let dir = Dir::bare();
        dir.json(&format!("spec-setup {harness}"));
        assert_eq!(dir.out("spec-setup -r INSTALLED"), harness);
    }
}

#[test]
fn it_does_not_guess_between_two_layouts() {
    let dir = Dir::bare();
    let survey =
        dir.make(&["openspec/changes/a/tasks.md", ".kiro/specs/b/tasks.md"]).json("spec-setup");
    assert!(survey["LAYOUT"].is_null() && warns(&survey, "--layout"), "{survey}");
    for harness in ["claude", "opencode"] {
        dir.refuses(&format!("spec-setup {harness}"), 2, "pass --layout openspec or --layout kiro");
    }
    // These write no rule that names a specs directory.
    round_trip(&dir, "cursor", || {});
    round_trip(&dir, "claude --user", || {});

    assert_eq!(dir.out("spec-setup --layout kiro -r RUN"), "spec-setup claude --layout kiro");
    dir.json("spec-setup claude --layout kiro");
    let edits: Vec<_> = allowed(&dir).into_iter().filter(|rule| rule.starts_with("Edit")).collect();
    assert_eq!(edits, ["Edit(/.kiro/specs/**)"]);
    dir.json("spec-setup --check --layout kiro");
    dir.refuses("spec-setup claude", 2, "--layout");
    dir.json("spec-setup claude --remove");
    assert!(!dir.has(".claude"));
}

#[test]
fn the_manual_is_every_page_and_completion() {
    let dir = Dir::bare();
    round_trip(&dir, "manual", || {
        for page in std::fs::read_dir(source("man")).unwrap().map(|page| page.unwrap().path()) {
            let (name, section) = (page.file_name().unwrap(), page.extension().unwrap());
            let installed =
                format!("../.local/share/man/man{}/{}", section.display(), name.display());
            assert!(dir.bytes(&installed) == std::fs::read(&page).unwrap(), "{installed}");
        }
        for tool in TOOLS {
            dir.out(&format!(
                "cd ../.local/share && {tool} --generate bash | cmp - bash-completion/completions/{tool} \
                 && {tool} --generate zsh | cmp - zsh/site-functions/_{tool} \
                 && {tool} --generate fish | cmp - fish/vendor_completions.d/{tool}.fish"
            ));
        }
    });
    round_trip(&dir, "manual --prefix ../opt", || {
        assert!(dir.has("../opt/share/man/man7/spec-tools.7"))
    });
}

#[test]
fn a_page_that_a_package_put_there_is_not_removed() {
    let dir = Dir::bare();
    dir.write(
        "../.local/share/man/man1/wf-state.1",
        std::fs::read(source("man/wf-state.1")).unwrap(),
    );
    round_trip(&dir, "manual", || assert!(dir.has("../.local/share/man/man1/spec-root.1")));
}

#[test]
fn a_tool_that_is_not_installed_gets_its_page_and_no_completions() {
    let dir = Dir::bare();
    let reply = dir.json("cp \"$(command -v spec-setup)\" . && PATH=$PWD spec-setup manual");
    let files = column(&reply["FILES"], "FILE").to_string();
    assert!(warns(&reply, "wf-state is not installed") && files.contains("wf-state.1"));
    assert!(files.contains("spec-setup.fish") && !files.contains("wf-state.fish"));
}
