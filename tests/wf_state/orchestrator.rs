//! The example prompt, followed as a model would follow it, each line in a fresh shell.

use serde_json::json;

use crate::util::{Dir, column, source};

const PROMPT: &str = "contrib/orchestrator/orchestrate.md";
const FEATURE: &str = "specs/002-export-monthly-reports";
const REPORTS: [&str; 3] =
    ["reports/001-prior-art.md", "reports/002-constraints.md", "reports/003-risks.md"];

fn prompt() -> String {
    std::fs::read_to_string(source(PROMPT)).unwrap()
}

/// The commands under the heading that starts with `title`.
fn step(title: &str) -> Vec<String> {
    let prompt = prompt();
    let section = prompt.split("\n## ").find(|section| section.starts_with(title)).unwrap();
    let blocks = section.split("```bash\n").skip(1);
    blocks.map(|block| block.split_once("\n```").unwrap().0.to_owned()).collect()
}

/// The command in the prompt's prose that holds `words`.
fn quoted(words: &str) -> String {
    let prompt = prompt().replace("```", "");
    prompt
        .split('`')
        .skip(1)
        .step_by(2)
        .find(|code| code.contains(words))
        .unwrap()
        .replace("\\|", "|")
}

fn lines<const N: usize>(title: &str) -> [String; N] {
    step(title).try_into().unwrap()
}

/// A project in which another workflow is under way, so that a line that names none would fail.
fn app() -> Dir {
    let dir = Dir::bare();
    dir.run(&["cp", "-R", source("tests/fixtures/app/.").to_str().unwrap(), "."]).exits(0);
    dir.git_init().json("spec-docs 1 | wf-state init --machine spec");
    dir
}

fn write(dir: &Dir, document: &str) {
    dir.write(&format!("{FEATURE}/{document}"), "Written by the model.\n");
}

#[track_caller]
fn is_stopped(dir: &Dir, line: &str, why: &str) {
    let before = dir.snapshot();
    let run = dir.sh(line);
    assert!(
        run.status != Some(0) && run.stderr.contains(why) && before == dir.snapshot(),
        "{}",
        run.dump
    );
}

fn initialize(dir: &Dir, options: &str) {
    let [create, find, go_on] = lines("1.");
    dir.out(&format!("{create} {options}"));
    assert_eq!(dir.out(&find), dir.path(&format!("{FEATURE}/spec.md")));
    is_stopped(dir, &go_on, "spec.md is still the template");
    write(dir, "spec.md");
    dir.out(&go_on);
}

/// Gives the line that ends the step.
fn research(dir: &Dir) -> String {
    let [first, second, third, log_finding, go_on] = lines("2.");
    for (line, report) in [first, second, third].iter().zip(REPORTS) {
        assert!(dir.out(line).ends_with(&dir.path(&format!("{FEATURE}/{report}"))), "{line}");
    }
    // All three workers say that they are done, but the second has written nothing.
    [REPORTS[0], REPORTS[2]].iter().for_each(|report| write(dir, report));
    let workers =
        ["prior-art", "constraints", "risks"].map(|name| log_finding.replace("prior-art", name));
    dir.race(workers).into_iter().for_each(|run| _ = run.exits(0));
    is_stopped(dir, &go_on, "002-constraints.md is empty");
    write(dir, REPORTS[1]);
    go_on
}

fn plan_and_implement(dir: &Dir) {
    let ([list, find, store], [approve, gate]) = (lines("3."), lines("4."));
    assert_eq!(dir.out(&list).lines().count(), 3);
    assert_eq!(dir.out(&find), dir.path(&format!("{FEATURE}/plan.md")));
    is_stopped(dir, &gate, "plan.md is missing");
    write(dir, "plan.md");
    dir.out(&store);
    is_stopped(dir, &gate, "APPROVED is not set");
    for line in [approve, gate].into_iter().chain(step("5.")) {
        dir.out(&line);
    }
}

#[test]
fn the_prompt_takes_a_request_to_its_end_and_resumes_from_the_middle() {
    let dir = app();
    initialize(&dir, "");
    dir.out(&research(&dir));
    plan_and_implement(&dir);
    let [test_command, fail, log_fix, retest] = lines("6.");
    assert_eq!(dir.out(&test_command), "make test");
    dir.out(&fail);
    dir.out(&log_fix);

    let [status, values, events] = lines("Resume").map(|line| dir.out(&line));
    assert!(status.contains("▶ debug") && status.contains("an empty month is blank"), "{status}");
    assert!(values.contains("APPROVED: yes") && events.contains("Looks good"), "{values}{events}");
    assert!(dir.out(&quoted("log show fixes")).contains("Start the sum at 0"));
    assert_eq!(dir.json(&quoted("checkpoint load"))["NEXT"], "The download button");

    dir.out(&retest);
    let [document, finish] = lines("7.");
    dir.out(&document);
    is_stopped(&dir, &finish, "summary.md is missing");
    write(&dir, "summary.md");
    dir.out(&finish);
    assert_eq!(
        column(&dir.json("spec-docs | wf-state log show -")["ENTRIES"], "TO"),
        json!([
            "research",
            "plan",
            "implement",
            "test",
            null,
            "debug",
            "test",
            "document",
            "complete"
        ])
    );
    assert_eq!(
        dir.out("spec-docs | wf-state log show research - -r ENTRIES.TOPIC | sort"),
        "constraints\nprior-art\nrisks"
    );
    assert_eq!(dir.out("wf-state status -w 001-user-login -r CURRENT_STATE"), "specify");
}

#[test]
fn the_debug_loop_ends_after_three_rounds() {
    let dir = app();
    initialize(&dir, "");
    dir.out(&research(&dir));
    plan_and_implement(&dir);
    for _ in 0..3 {
        step("6.").iter().for_each(|line| _ = dir.out(line));
    }
    let run = dir.sh(&step("6.")[1]);
    assert!(run.status != Some(0) && run.stderr.contains("past --max-retries 3"), "{}", run.dump);
    assert_eq!(
        dir.json("spec-docs | wf-state status - --pick CURRENT_STATE,RETRY_COUNT"),
        json!({"CURRENT_STATE": "test", "RETRY_COUNT": 4})
    );
}

#[test]
fn a_scope_ends_after_research_and_a_fresh_clone_takes_it_up() {
    let dir = app();
    initialize(&dir, &quoted("--scope research-only"));
    let go_on = research(&dir);
    is_stopped(&dir, &go_on, "allowed: complete");
    assert!(dir.out(&go_on.replace(" plan ", " complete ")).contains("(finished)"));
    dir.out("git add -A && git commit -q -m research && git clone -q . ../clone");
    assert!(dir.out(&format!("cd ../clone && {}", quoted("init --at"))).contains("▶ plan"));
}

#[test]
fn the_same_lines_serve_in_the_other_layouts() {
    for (specs, spec) in [("openspec/changes", "proposal.md"), (".kiro/specs", "requirements.md")] {
        let dir = Dir::bare();
        dir.make(&[&format!("{specs}/")]).git_init();
        let written = [
            ("Write the specification", &[spec][..]),
            ("Write the reports", &REPORTS),
            ("Write the plan", &["design.md"]),
            ("Write the summary", &["summary.md"]),
        ];
        for paragraph in prompt().split("\n\n") {
            if let Some(line) = paragraph.strip_prefix("```bash\n") {
                dir.out(line.trim_end_matches(['`', '\n']));
            }
            for (_, documents) in written.iter().filter(|(words, _)| paragraph.contains(words)) {
                for document in *documents {
                    dir.make(&[&format!("{specs}/export-monthly-reports/{document}")]);
                }
            }
        }
        assert_eq!(dir.out("wf-state status -r CURRENT_STATE"), "complete");
        assert!(!dir.has(".specify") && !dir.has("specs"));
    }
}

#[test]
fn the_prompts_own_rules_allow_every_line() {
    let dir = app();
    dir.write("none.json", "{}");
    dir.run(&[
        "md-bash-lint",
        "--strict",
        "--allow",
        "none.json",
        source(PROMPT).to_str().unwrap(),
    ])
    .exits(0);
}
