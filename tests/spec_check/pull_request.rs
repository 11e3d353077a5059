//! The commands of docs/review.md, and the pre-commit hook.

use super::{SPEC, TASKS};
use crate::manual::{between, read};
use crate::util::{Dir, Run};

/// `main` has two features, one with an old finding. The branch `work` ticks a task of the other,
/// and adds a question, while `main` moves on. `refs/pull/1/merge` is the merge of the two.
fn pull_request() -> Dir {
    let dir = Dir::bare();
    dir.write("specs/001-export/spec.md", SPEC).write("specs/001-export/tasks.md", TASKS);
    dir.write("specs/002-old/tasks.md", "- [ ] TXXX Left over\n").git_init();
    dir.out(
        "git switch -q -c work && spec-tasks 001 --done T001 \
         && echo '[NEEDS CLARIFICATION: 5% or 10%?]' >specs/001-export/plan.md \
         && git add -A && git commit -qm work \
         && git switch -q main && echo '[DATE]' >specs/002-old/plan.md \
         && git add -A && git commit -qm more",
    );
    merge(&dir);
    dir
}

fn merge(dir: &Dir) {
    dir.out(
        "git switch -q --detach main && git merge -q --no-ff --no-edit work \
         && git update-ref refs/pull/1/merge HEAD && git switch -q work",
    );
}

/// Makes `../ci` as actions/checkout does: by default with one commit, or else with all.
fn check_out(dir: &Dir, is_shallow: bool) {
    let wanted = if is_shallow {
        "--depth=1 origin"
    } else {
        "origin '+refs/heads/*:refs/remotes/origin/*'"
    };
    dir.out(&format!(
        "rm -rf ../ci ../summary && git init -q -b main ../ci && cd ../ci \
         && git remote add origin 'file://{}' \
         && git fetch -q --no-tags {wanted} +refs/pull/1/merge:refs/remotes/pull/1/merge \
         && git checkout -q --detach refs/remotes/pull/1/merge",
        dir.path("")
    ));
}

/// Runs each step of the page's job that comes after the installation, as `shell: bash` does.
fn job(dir: &Dir) -> Vec<Run> {
    let page = read("docs/review.md");
    let steps = between(&page, "```yaml", "```")[0].split("\n      - ");
    let run = |script| {
        let mut bash = dir.command("bash");
        bash.current_dir(dir.path("../ci")).args(["-eo", "pipefail", "-c", script]);
        Run::of(bash.env("BASE", "origin/main").env("GITHUB_STEP_SUMMARY", "../summary"))
    };
    steps.filter_map(|step| Some(step.split_once("run: |\n")?.1)).map(run).collect()
}

fn statuses(steps: &[Run]) -> Vec<i32> {
    steps.iter().filter_map(|step| step.status).collect()
}

#[test]
fn the_job_judges_a_pull_request_by_what_it_changed() {
    let dir = pull_request();
    check_out(&dir, true);
    for step in job(&dir) {
        assert!(step.stderr.contains("fetch-depth: 0"), "{}", step.exits(2).dump);
    }
    dir.out("git -C ../ci fetch -q --depth=1 origin main");
    dir.refuses("spec-check -C ../ci --all --since origin/main", 2, "lacks the merge base");
    dir.out("git -C ../ci fetch -q --unshallow");
    assert_eq!(statuses(&job(&dir)), [0, 1, 1]);

    check_out(&dir, false);
    let steps = job(&dir);
    assert_eq!(statuses(&steps), [0, 1, 1]);
    assert_eq!(
        steps[1].stdout,
        "::error file=specs/001-export/plan.md,line=1,title=clarification::\
         [NEEDS CLARIFICATION: 5%25 or 10%25?] is open; write the answer in its place\n"
    );
    let summary = dir.read("../summary");
    assert!(summary.contains("T001") && summary.contains("1 new finding"), "{summary}");
    assert!(!summary.contains("002-old") && !summary.contains(&dir.path("")), "{summary}");

    dir.out(
        "spec-tasks 001 --done T002 && echo 5% >specs/001-export/plan.md && git commit -qam done",
    );
    merge(&dir);
    check_out(&dir, false);
    assert_eq!(statuses(&job(&dir)), [0, 0, 0]);
}

#[test]
fn the_description_keeps_its_own_words() {
    let (dir, page) = (pull_request(), read("docs/review.md"));
    let gh = r#"gh() { if [ "$2" = view ]; then cat ../body; else cp "$4" ../body; fi; }"#;
    let line = format!("{gh}\n{}", between(&page, "```sh", "```")[0]);
    dir.write("../body", "Exports rows.\r\n").out("spec-docs 001 --select");
    dir.out(&line);
    let body = dir.read("../body");
    assert!(body.starts_with("Exports rows.\r\n") && body.contains("T001"), "{body}");
    dir.out(&line);
    assert_eq!(dir.read("../body"), body);
}

#[test]
fn the_hook_checks_the_features_of_the_files_that_it_is_given() {
    let hooks = read(".pre-commit-hooks.yaml");
    let entry =
        hooks.lines().filter_map(|line| line.strip_prefix("  entry: ")).next_back().unwrap();
    let dir = Dir::bare();
    let faulty = [
        "api/openspec/changes/pay/specs/card/spec.md",
        "app/.kiro/specs/cart/design.md",
        "cli/specs/001-a/spec.md",
        "web/specs/001-a/spec.md",
    ];
    let others =
        ["README.md", "docs/plan.md", "api/openspec/specs/card/spec.md", "web/specs/002-b/spec.md"];
    faulty.iter().chain(&others).for_each(|file| _ = dir.write(file, "[DATE]\n"));
    dir.make(&["web/.specify/x", "web/specs/001-a/research.md", "web/specs/001-a/plan.md"])
        .git_init();
    let given = format!(
        "{} web/specs/001-a/research.md {} web/specs/001-a/plan.md",
        faulty[..3].join(" "),
        others[..3].join(" ")
    );
    let run = dir.sh(&format!("{entry} {given}")).exits(1);
    let files = Vec::from_iter(run.stdout.lines().filter_map(|line| line.split(':').next()));
    assert_eq!(files, faulty, "{}", run.dump);
    assert_eq!(dir.out(&format!("{entry} README.md")), "");

    assert_eq!(dir.out(&format!("{entry} --since HEAD {given}")), "");
    dir.write(faulty[1], "[DATE]\n[FEATURE]\n");
    let run = dir.sh(&format!("{entry} --since HEAD {given}")).exits(1);
    assert!(
        run.stdout.starts_with(&format!("{}:2:", faulty[1])) && run.stdout.lines().count() == 1
    );
    dir.refuses(&format!("{entry} web/specs/001-a/typo.md"), 2, "typo.md");
    dir.refuses(&format!("{entry} --all README.md"), 2, "--all");
}
