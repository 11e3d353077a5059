//! The plugin's skills and hook, and the settings in docs/agents.md, run in a plain shell.
//! The tests in tests/harness run them in real harnesses.

use serde_json::Value;

use crate::manual::{app, between, read};
use crate::util::{Dir, TOOLS, source};

/// In the order of work. The feature is resumed in the middle.
const SKILLS: [&str; 5] = ["specify", "plan", "resume", "tasks", "implement"];

const LAYOUTS: [&str; 3] = ["spec-kit", "openspec", "kiro"];

const START_WORKFLOW: &str = "spec-docs | wf-state init --machine spec --at implement";

fn read_json(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn skill(name: &str) -> String {
    read(&format!("contrib/claude-code/skills/{name}/SKILL.md"))
}

/// The example in docs/agents.md that has this key.
fn documented_settings(key: &str) -> Value {
    let page = read("docs/agents.md");
    let examples = between(&page, "```json", "```");
    let example = examples.iter().find(|example| example.contains(&format!("\"{key}\"")));
    serde_json::from_str(example.unwrap()).unwrap()
}

fn hook_command(settings: &Value, event: &str) -> String {
    settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap().to_owned()
}

/// Stands in for a model that follows the skills in one layout.
struct Agent {
    dir: Dir,
    /// The id of the one task that is written.
    task: String,
    /// For the words that ask for documents, the name and text of each.
    writes: Value,
}

impl Agent {
    fn new(layout: &str) -> Self {
        let layouts = read_json("tests/fixtures/plugin/layouts.json");
        let fixture = &layouts[layout];
        let dir = if layout == "spec-kit" {
            app()
        } else {
            let dir = Dir::bare();
            dir.make(&[&format!("{}/", fixture["specs"].as_str().unwrap())]).git_init();
            dir
        };
        let task = fixture["task"].as_str().unwrap().to_owned();
        Self { dir, task, writes: fixture["writes"].clone() }
    }

    /// Runs each line of a skill and writes its documents, with `flaw` added to each of them.
    /// The error is the output of the first line that fails.
    fn follow(&self, name: &str, flaw: &str) -> Result<(), String> {
        for step in skill(name).split("\n\n") {
            if let Some(block) = step.trim().strip_prefix("```bash") {
                let run = self.dir.sh(&block.trim_end_matches('`').replace("T001", &self.task));
                if run.status != Some(0) || !run.stderr.is_empty() {
                    return Err(run.dump);
                }
            }
            for (words, documents) in self.writes.as_object().unwrap() {
                if step.contains(words) {
                    self.write(documents, flaw);
                }
            }
        }
        Ok(())
    }

    fn write(&self, documents: &Value, flaw: &str) {
        let feature = self.dir.out("spec-docs -r FEATURE_DIR");
        for (name, text) in documents.as_object().unwrap() {
            self.dir.write(&format!("{feature}/{name}"), text.as_str().unwrap().to_owned() + flaw);
        }
    }

    #[track_caller]
    fn follow_all(&self, names: &[&str]) {
        for name in names {
            self.follow(name, "").unwrap_or_else(|failure| panic!("{name}: {failure}"));
        }
    }
}

#[test]
fn the_skills_take_a_feature_to_its_end_in_every_layout() {
    for layout in LAYOUTS {
        let agent = Agent::new(layout);
        agent.follow_all(&SKILLS);
        assert_eq!(
            agent.dir.out("wf-state status -r COMPLETED_STATES && wf-state status -r FINISHED"),
            "specify\nplan\ntasks\nimplement\ntrue"
        );
        assert!(agent.dir.read("CLAUDE.md").contains("- Language: Go"));
        assert_eq!(agent.dir.has(".specify"), layout == "spec-kit");
    }
}

#[test]
fn no_skill_moves_on_from_a_document_with_an_open_question() {
    let writers = ["specify", "plan", "tasks"];
    for layout in LAYOUTS {
        for (index, name) in writers.iter().enumerate() {
            let agent = Agent::new(layout);
            agent.follow_all(&writers[..index]);
            let failure =
                agent.follow(name, "\n[NEEDS CLARIFICATION: which month?]\n").unwrap_err();
            assert!(failure.contains(": clarification: "), "{failure}");
            assert_eq!(agent.dir.out("wf-state status -r CURRENT_STATE"), *name);
        }
    }
}

#[test]
fn implement_does_not_finish_while_a_task_is_open() {
    let mut agent = Agent::new("spec-kit");
    agent.dir.out(START_WORKFLOW);
    for (task, finishes) in [("T002", false), ("T003", false), ("T004", true)] {
        agent.task = task.into();
        assert_eq!(agent.follow("implement", "").is_ok(), finishes, "{task}");
        assert_eq!(agent.dir.out("wf-state status -r FINISHED"), finishes.to_string());
    }
}

#[test]
fn a_feature_is_resumed_in_a_fresh_clone() {
    for layout in LAYOUTS {
        let agent = Agent::new(layout);
        agent.follow_all(&["specify", "plan"]);
        agent.dir.out("git add -A && git commit -qm plan && git clean -qfdx");
        assert!(!agent.dir.has(".wf-state"));
        agent.follow_all(&["resume", "tasks", "implement"]);
        assert_eq!(agent.dir.out("wf-state status -r CURRENT_STATE"), "complete");
    }
}

#[test]
fn each_skill_grants_its_own_lines_and_md_marker_merge_only_one() {
    for name in SKILLS {
        let text = skill(name);
        assert!(text.contains("\nallowed-tools: "), "{name}");
        assert!(!text.contains("md-marker-merge *") && !text.contains("--require "), "{name}");
    }
    let plugin = source("contrib/claude-code");
    Dir::bare()
        .write("none.json", "{}")
        .run(&["md-bash-lint", "--strict", "--allow", "none.json", plugin.to_str().unwrap()])
        .exits(0);
}

#[test]
fn the_plugin_has_the_version_of_the_tools() {
    let manifest = read_json("contrib/claude-code/.claude-plugin/plugin.json");
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_documented_rules_are_the_plugins_and_cover_every_tool_for_agents() {
    let rules = documented_settings("permissions");
    assert_eq!(rules, read_json("contrib/claude-code/permissions.json"));
    let dir = Dir::bare();
    dir.write("rules.json", rules.to_string());
    let is_allowed = |line: &str| {
        dir.write("prompt.md", format!("```bash\n{line}\n```\n"));
        dir.sh("md-bash-lint --allow rules.json prompt.md").status == Some(0)
    };
    for tool in TOOLS {
        let has_rule = !["md-marker-merge", "spec-setup"].contains(&tool);
        assert_eq!(is_allowed(&format!("{tool} x")), has_rule, "{tool}");
    }
    assert!(is_allowed("md-marker-merge --at-root CLAUDE.md --block STACK"));
}

#[test]
fn the_docs_name_the_versions_of_the_harnesses_that_are_run() {
    let page = read("docs/agents.md");
    for version in
        read_json("tests/harness/package.json")["dependencies"].as_object().unwrap().values()
    {
        assert!(page.contains(&format!("| {} |", version.as_str().unwrap())), "{version}");
    }
}

fn session_start(dir: &Dir) -> String {
    dir.out(&hook_command(&read_json("contrib/claude-code/hooks/hooks.json"), "SessionStart"))
}

#[test]
fn the_hook_shows_the_workflow_and_the_next_tasks_until_it_is_complete() {
    let dir = app();
    dir.out(&format!("{START_WORKFLOW} && wf-state init release"));
    let before = dir.snapshot();
    let shown = session_start(&dir);
    assert!(shown.contains("implement") && shown.contains("Hash passwords"), "{shown}");
    assert!(!shown.contains("release"), "{shown}");
    assert!(before == dir.snapshot());

    dir.out("spec-docs | wf-state transition complete -");
    assert_eq!(session_start(&dir), "");
}

#[test]
fn the_hook_is_silent_and_harmless_where_it_has_nothing_to_say() {
    let no_specs = Dir::bare();
    let no_workflow = app();
    let other_workflows = app();
    other_workflows.out("wf-state init one && wf-state init two");
    let unclear_feature = Dir::bare();
    unclear_feature.make(&[".kiro/specs/one/design.md", ".kiro/specs/two/design.md"]);
    unclear_feature.out("wf-state init one && wf-state init two");
    let damaged = app();
    damaged.out(START_WORKFLOW);
    damaged.write(".wf-state/001-user-login/state.json", "{");

    for dir in [no_specs, no_workflow, other_workflows, unclear_feature, damaged] {
        let before = dir.snapshot();
        assert_eq!(session_start(&dir), "");
        assert!(before == dir.snapshot());
    }
}

#[test]
fn the_stop_gate_blocks_only_the_first_stop_with_open_tasks() {
    let (dir, gate) = (app(), hook_command(&documented_settings("Stop"), "Stop"));
    let stop = |sent_back: bool| {
        dir.sh(&format!("echo '{{\"stop_hook_active\":{sent_back}}}' | {{ {gate}; }}"))
    };
    stop(false).exits(0);
    dir.out(START_WORKFLOW);
    assert!(stop(false).exits(2).stderr.contains("open"));
    stop(true).exits(0);
    dir.out("spec-tasks --done T002,T003,T004");
    stop(false).exits(0);
}

#[test]
fn the_status_line_shows_the_parts_that_exist() {
    let settings = documented_settings("statusLine");
    // Claude Code pipes in a description of the session.
    let line = format!("echo '{{}}' | {}", settings["statusLine"]["command"].as_str().unwrap());
    assert_eq!(Dir::bare().out(&line), "");
    let dir = app();
    assert_eq!(dir.out(&line), "001-user-login 3 open");
    dir.out(START_WORKFLOW);
    assert_eq!(dir.out(&line), "001-user-login implement 3 open");
    dir.out("spec-next-id search --create | wf-state init --machine spec");
    assert_eq!(dir.out(&line), "002-search specify");
}
