//! The plugin's skills and hook, and the settings in docs/agents.md, run in a plain shell.
//! The tests in tests/harness run them in real harnesses.

use serde_json::{Value, json};

use crate::manual::{app, between, read};
use crate::util::{Dir, TOOLS, column, source};

/// The skills that take a feature to its end, in the order of work.
const SKILLS: [&str; 4] = ["specify", "plan", "tasks", "implement"];

const LAYOUTS: [&str; 4] = ["spec-kit", "openspec", "kiro", "files"];

fn read_json(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn skill(name: &str) -> String {
    read(&format!("contrib/claude-code/skills/{name}/SKILL.md"))
}

/// The commands of a skill, or of a part of it.
fn lines_of(text: &str) -> Vec<&str> {
    text.split("```bash\n").skip(1).map(|block| block.lines().next().unwrap().trim()).collect()
}

/// The first command of a skill that has these words.
fn line_with(name: &str, words: &str) -> String {
    lines_of(&skill(name)).into_iter().find(|line| line.contains(words)).unwrap().to_owned()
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
    /// The specs directory.
    specs: String,
    /// For the words that ask for documents, the name and text of each. A name is inside the
    /// feature or, if it has `{name}`, inside the specs directory.
    writes: Value,
}

impl Agent {
    fn new(layout: &str) -> Self {
        let layouts = read_json("tests/fixtures/plugin/layouts.json");
        let fixture = &layouts[layout];
        let [task, specs] = ["task", "specs"].map(|key| fixture[key].as_str().unwrap().to_owned());
        let dir = if layout == "spec-kit" {
            app()
        } else {
            let dir = Dir::bare();
            if let Some(settings) = fixture.get("settings") {
                dir.write("spec-tools.json", settings.to_string());
            }
            dir.make(&[&format!("{specs}/")]).git_init();
            dir
        };
        Self { dir, task, specs, writes: fixture["writes"].clone() }
    }

    /// Runs each line of a skill and writes its documents, with `flaw` added to each of them.
    /// The error is the output of the first line that fails.
    fn follow(&self, name: &str, flaw: &str) -> Result<(), String> {
        for step in skill(name).split("\n\n") {
            for line in lines_of(step) {
                let run = self.dir.sh(&line.replace("T001", &self.task));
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
        let feature = self.dir.out("spec-docs -r FEATURE_ID");
        for (name, text) in documents.as_object().unwrap() {
            let name = if name.contains("{name}") { name } else { &format!("{{name}}/{name}") };
            let file = format!("{}/{}", self.specs, name.replace("{name}", &feature));
            self.dir.write(&file, text.as_str().unwrap().to_owned() + flaw);
        }
    }

    fn stage(&self) -> String {
        self.dir.out("spec-docs -r STAGE")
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
        assert_eq!(agent.stage(), "complete");
        assert!(!agent.dir.has(".wf-state"));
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
        }
    }
}

#[test]
fn a_features_name_does_not_end_in_a_small_word() {
    let line = line_with("specify", "spec-slug");
    let line = line.replace("Export monthly reports", "Tally expenses by category");
    assert_eq!(app().json(&line)["FEATURE_ID"], "002-tally-expenses-category");
}

#[test]
fn a_finished_feature_is_reopened_and_added_to_in_a_fresh_clone() {
    for (layout, added) in LAYOUTS.into_iter().zip(["T002", "1.2", "2", "T002"]) {
        let mut agent = Agent::new(layout);
        agent.follow_all(&SKILLS);
        agent.dir.out("git add -A && git commit -qm done && git clean -qfdx");
        agent.follow_all(&["resume"]);
        let changes = agent.dir.json(&line_with("resume", "REOPENED"));
        assert!(
            column(&changes["REOPENED"], "ID").as_array().unwrap().contains(&json!(agent.task))
        );
        assert_eq!(column(&changes["ADDED"], "ID"), json!([added]));
        agent.follow_all(&["implement"]);
        assert_eq!(agent.stage(), "implement");
        agent.task = added.into();
        agent.follow_all(&["implement"]);
        assert_eq!(agent.stage(), "complete");
    }
}

#[test]
fn resume_finds_a_ticked_task_whose_requirement_was_reworded() {
    let agent = Agent::new("kiro");
    agent.follow_all(&SKILLS);
    agent.dir.out("git add -A && git commit -qm done");
    let spec = agent.dir.out("spec-docs -r FEATURE_SPEC");
    agent.dir.write(&spec, agent.dir.read(&spec).replace("each sale", "each day"));
    assert!(agent.follow("resume", "").unwrap_err().contains(": stale: "));
}

#[test]
fn a_fix_needs_only_a_task_list() {
    let mut agent = Agent::new("spec-kit");
    agent.dir.write(
        "specs/002-export-monthly-reports/tasks.md",
        "- [ ] T001 Mend the total in report.go\n",
    );
    agent.follow_all(&["resume", "implement"]);
    agent.task = "T002".into();
    agent.follow_all(&["implement"]);
    assert_eq!(agent.stage(), "complete");
}

#[test]
fn the_skills_need_no_spec_no_plan_and_no_directory() {
    for (settings, list) in [
        (json!({"layout": {"tasks": "TODO.md"}}), "TODO.md"),
        (json!({"layout": {"tasks": "plans/{name}.md"}}), "plans/export-monthly-reports.md"),
    ] {
        let dir = Dir::bare();
        dir.write("spec-tools.json", settings.to_string()).git_init();
        dir.json(&line_with("specify", "--create"));
        let found = dir.json(&line_with("plan", "--pick STAGE"));
        assert_eq!(found, json!({"STAGE": "tasks", "FEATURE_SPEC": null, "IMPL_PLAN": null}));
        assert_eq!(dir.json(&line_with("tasks", "--create"))["TASKS"], dir.path(list));
        dir.write(list, "- [ ] T001 Write the rows in export.go\n");
        let agent = Agent { dir, task: "T001".into(), specs: String::new(), writes: json!({}) };
        agent.follow_all(&["tasks", "implement"]);
        assert_eq!(agent.stage(), "complete");
    }
}

#[test]
fn the_forms_that_the_tasks_prompts_teach_are_the_ones_that_are_read() {
    for prompt in [skill("tasks"), read("contrib/spec-kit/preset/commands/speckit.tasks.md")] {
        let example =
            |words| prompt.split('`').skip(1).step_by(2).find(|code| code.contains(words));
        let (depends, manual) = (example("_Depends").unwrap(), example("[manual]").unwrap());
        let dir = Dir::project(&[]);
        dir.write(
            "specs/001-a/tasks.md",
            format!(
                "## Phase 2: Base\n- [x] T001 A\n## Phase 3: One\n- [ ] T002 B\n\
                 ## Phase 4: Two\n\n{depends}\n\n{manual}\n"
            ),
        );
        assert_eq!(column(&dir.json("spec-tasks")["NEXT"], "STATE"), json!([null, "manual"]));
    }
}

#[test]
fn two_workers_who_only_do_what_the_last_line_says_finish_together() {
    let dir = app();
    dir.worktree("ann", "ann").worktree("bob", "bob");
    let claim = line_with("worker", "--claim").replace("90s", "0s");
    let mut said = String::new();
    for worker in ["ann", "bob"].repeat(6) {
        let run = |line: &str| dir.sh(&format!("cd ../{worker} && {line}"));
        said = run(&claim).stdout;
        let next = said.lines().last().unwrap();
        if let Some(task) = next.strip_prefix("Next: do ").map(|rest| &rest[.."T001".len()]) {
            dir.write(&format!("../{worker}/{task}.go"), worker);
            let ending = if task == "T004" { "--block" } else { "--done" };
            run(&line_with("worker", ending).replace("T001", task)).exits(0);
        } else if let Some(line) = next.strip_prefix("Next: run `") {
            run(line.split('`').next().unwrap());
        }
    }
    assert!(said.contains("finance must approve") && said.contains("\nNext: stop"), "{said}");
    assert_eq!(dir.out("cd ../bob && cat T00*.go && git status --porcelain"), "annbob");
}

#[test]
fn each_skill_grants_its_own_lines_and_md_marker_merge_only_one() {
    for name in SKILLS.into_iter().chain(["worker", "resume"]) {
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
fn the_hook_shows_the_stage_and_the_next_tasks_until_it_is_complete() {
    let dir = app();
    let before = dir.snapshot();
    let shown = session_start(&dir);
    assert!(shown.contains("stage implement") && shown.contains("Hash passwords"), "{shown}");
    assert!(before == dir.snapshot());
    dir.out("spec-tasks --done T002,T003,T004");
    assert_eq!(session_start(&dir), "");
    dir.out("spec-next-id search --create");
    assert_eq!(session_start(&dir), "The feature 002-search is at the stage specify.");
}

#[test]
fn the_hook_is_short_however_long_the_list_and_counts_the_rest() {
    let dir = app();
    for words in ["Draw a form".to_owned(), "Formulär zeichnen ".repeat(50), "表".repeat(900)] {
        let tasks: String = (1..=120).map(|n| format!("- [ ] T{n:03} [P] {words}\n")).collect();
        dir.write("specs/001-user-login/tasks.md", tasks);
        let shown = session_start(&dir);
        assert!(shown.len() <= 2000 && !shown.contains('\u{fffd}'), "{shown}");
        assert!(shown.contains("T005") && shown.ends_with("\n  and 115 more"), "{shown}");
    }
    dir.out("spec-tasks --claim ann -r TASK.ID");
    assert!(session_start(&dir).contains("ann"));
}

#[test]
fn the_hook_warns_of_a_stale_pointer_even_to_a_finished_feature() {
    let dir = app();
    dir.make(&["specs/002-b/spec.md"]).out("spec-docs 1 --select && git switch -qc 002-b");
    assert!(session_start(&dir).contains("--unselect"));
    dir.sh("spec-tasks 1 --done T002,T003,T004").exits(0);
    assert!(session_start(&dir).contains("--unselect"));
}

#[test]
fn the_hook_is_silent_and_harmless_where_it_has_nothing_to_say() {
    let no_specs = Dir::bare();
    let unclear_feature = Dir::bare();
    unclear_feature.make(&[".kiro/specs/one/design.md", ".kiro/specs/two/design.md"]);
    let damaged = app();
    damaged.write(".specify/feature.json", "{");

    for dir in [no_specs, unclear_feature, damaged] {
        let before = dir.snapshot();
        assert_eq!(session_start(&dir), "");
        assert!(before == dir.snapshot());
    }
}

#[test]
fn the_stop_gate_blocks_only_the_first_stop_while_this_worktree_holds_a_claim() {
    let gate = hook_command(&documented_settings("Stop"), "Stop");
    let stop = |dir: &Dir, sent_back: bool| {
        dir.sh(&format!("echo '{{\"stop_hook_active\":{sent_back}}}' | {{ {gate}; }}"))
    };
    stop(&Dir::bare(), false).exits(0);
    let dir = app();
    dir.worktree("app2", "other").out("spec-tasks -C ../app2 --claim ann");
    stop(&dir, false).exits(0);
    for ending in ["--release .", "--block T003 --note why", "--done T003"] {
        dir.json("spec-tasks --claim . --task T003");
        assert!(stop(&dir, false).exits(2).stderr.contains("You hold a task"));
        stop(&dir, true).exits(0);
        dir.json(&format!("spec-tasks {ending}"));
        stop(&dir, false).exits(0);
    }
}

#[test]
fn the_status_line_shows_the_parts_that_exist() {
    let settings = documented_settings("statusLine");
    // Claude Code pipes in a description of the session.
    let line = format!("echo '{{}}' | {}", settings["statusLine"]["command"].as_str().unwrap());
    assert_eq!(Dir::bare().out(&line), "");
    let dir = app();
    assert_eq!(dir.out(&line), "001-user-login implement 3 open");
    dir.out("spec-next-id search --create");
    assert_eq!(dir.out(&line), "002-search specify");
}
