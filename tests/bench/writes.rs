//! What a safe write costs, beside the least that one can cost.

use std::path::Path;

use crate::measure::{Job, race};
use crate::sample::{self, sh, write};
use crate::table::{Target, header, row, versus, versus_header};

pub fn state_and_claims(scratch: &Path) {
    versus_header("Workflow state and claims");
    let dir = sample::workflows(scratch);
    let job = |line: &str| Job::new(&dir, line);
    let (get, set) = (job("wf-state get -w short -r K"), job("wf-state set -w short K=#"));
    let synced = job("synced-write .wf-state/short/state.json copy.json");
    versus("`wf-state set`", &set, "write, sync, rename", &synced, Target::AtMost(1.5));
    for (what, ours, beside, line) in [
        ("`wf-state set`", &set, "bash, jq and mv", "bash -c jq .K=# s.json >t && mv t s.json"),
        ("`wf-state set`", &set, "sqlite3", "sqlite3 -init set#.sql s.db"),
        ("`wf-state get`", &get, "bash and jq", "bash -c jq -r .K s.json"),
        ("`wf-state get`", &get, "sqlite3", "sqlite3 -init get.sql s.db"),
    ] {
        versus(what, ours, beside, &job(line), Target::None);
    }
    for command in ["get -r K", "set K=#", "log add added K=1", "log show --last 10"] {
        let [long, short] =
            ["long", "short"].map(|name| job(&format!("wf-state {command} -w {name}")));
        let what = format!("`wf-state {}`, 100,000 log entries", command.replace('#', "1"));
        versus(&what, &long, "the same, starting at 10", &short, Target::AtMost(1.1));
    }
    let worktree = sample::worktrees(scratch, 8, 40);
    let claim = Job::new(&worktree, "spec-tasks --claim me").undone_by("spec-tasks --release me");
    let what = "`spec-tasks --claim`, 8 worktrees with a claim each";
    versus(what, &claim, "write, sync, rename", &synced, Target::AtMost(2.0));
    sample::write_feature(&dir.join("specs/001-report"), 1);
    sh(&dir, "cp specs/001-report/tasks.md whole.md");
    for edit in ["--block T030 --note why", "--skip T030 --note why", "--add more"] {
        let ours =
            job(&format!("spec-tasks {edit}")).undone_by("cp whole.md specs/001-report/tasks.md");
        versus(
            &format!("`spec-tasks {edit}`"),
            &ours,
            "write, sync, rename",
            &synced,
            Target::AtMost(2.0),
        );
    }
}

pub fn large_merges(scratch: &Path) {
    header("Large merges", "Ours | Cost | Synced copy | Ratio | Target | Target in MB");
    let dir = scratch.join("merge");
    let copy = Job::new(&dir, "synced-write large.md copy.md");
    let compare = |what: String, line: &str| {
        let cells = race([&Job::new(&dir, line), &copy]).map(|[own, copy]| {
            let ratio = Target::AtMost(3.0).cells(own.ms / copy.ms);
            format!("{own} | {copy} | {ratio} | {}", Target::AtMost(40.0).verdict(own.megabytes))
        });
        row(&what, cells);
    };
    for (name, text) in sample::large_documents() {
        write(dir.join("large.md"), &text);
        for turn in 0..2 {
            write(dir.join(format!("new{turn}")), &format!("{turn}\n"));
            write(dir.join(format!("large{turn}")), &format!("{text}{turn}\n"));
        }
        sh(&dir, "rm -f block.md && md-marker-merge block.md --block X --from large1 && sync");
        compare(format!("Merge into 10 MB: {name}"), "md-marker-merge large.md --from new#");
        let replace = "md-marker-merge block.md --block X --from large#";
        compare(format!("Replace a 10 MB block: {name}"), replace);
    }
}
