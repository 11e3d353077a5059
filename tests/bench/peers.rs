//! The static programs beside the tools that people would use instead.

use std::path::Path;

use crate::measure::{Cost, Job, figure, race};
use crate::sample;
use crate::table::{Target, header, met, row};

pub fn spec_kit(scratch: &Path) {
    header(
        "Beside Spec Kit's scripts",
        "Ours, and the script that it replaces | Features | Ours | bash | Python | Times faster | Target",
    );
    let compare = |features: usize, ours: &str, script: &str, flags: &str| {
        let dir = sample::spec_kit(scratch, features);
        let bash = format!("bash .specify/scripts/bash/{script}.sh --json {flags}");
        let module = script.replace('-', "_");
        let python = format!("python3 .specify/scripts/python/{module}.py --json {flags}");
        let [bash, python] = [bash, python].map(|line| Job::new(&dir, line.trim_end()));
        let own = Job::packed(&dir, ours);
        let ratio = |own: Cost, fastest: f64| Target::AtLeast(60.0).cells(fastest / own.ms);
        // The bash script takes 20 ms for each feature, which would be minutes here.
        let cells = if features > 50 {
            race([&own, &python]).map(|[own, python]| {
                format!("{own} | not run | {python} | {}", ratio(own, python.ms))
            })
        } else {
            race([&own, &bash, &python]).map(|[own, bash, python]| {
                format!("{own} | {bash} | {python} | {}", ratio(own, bash.ms.min(python.ms)))
            })
        };
        row(&format!("`{ours}`, {script} | {features}"), cells);
    };
    // Only numbering depends on how many features there are.
    for features in [50, 2000] {
        let flags = "--dry-run --short-name report x";
        compare(features, "spec-next-id report --dry-run", "create-new-feature", flags);
    }
    compare(50, "spec-docs --paths-only", "check-prerequisites", "--paths-only");
    let flags = "--require-tasks --include-tasks";
    compare(50, "spec-docs --need plan,tasks", "check-prerequisites", flags);
    compare(50, "spec-template plan --create", "setup-plan", "");
    compare(50, "spec-template tasks 025-monthly-report", "setup-tasks", "");
}

pub fn task_tools(scratch: &Path) {
    header(
        "Beside OpenSpec and Backlog.md",
        "Ours | Cost | Beside | Cost | Times faster | Bytes, ours and theirs | Target",
    );
    let compare = |ours: &Job, line: &str, beside: &str, other: &Job| {
        let cells = race([ours, other]).map(|[own, other]| {
            let bytes = format!("{}, {}", own.printed, other.printed);
            let (faster, fewer) = (figure(other.ms / own.ms), met(own.printed < other.printed));
            format!("{own} | {beside} | {other} | {faster} | {bytes} | fewer: {fewer}")
        });
        row(&format!("`{line}`"), cells);
    };
    let one = sample::openspec(scratch, 1, 0);
    let backlog = sample::backlog(scratch);
    let overview = "spec-tasks --all --open --pick FEATURES.FEATURE_ID,FEATURES.DONE_COUNT,FEATURES.OPEN_COUNT";
    let progress = "spec-tasks --pick DONE_COUNT,OPEN_COUNT,NEXT.ID,NEXT.TEXT";
    let next = "spec-tasks --pick NEXT.ID,NEXT.TEXT";
    for (ours, dir, theirs) in [
        (overview, &one, "openspec list --json"),
        (progress, &one, "openspec instructions apply --json --change monthly-report-1"),
        (next, &backlog, "backlog task list --ready --json"),
        (next, &backlog, "backlog task list --ready --plain"),
    ] {
        let (own, other) = (Job::packed(&one, ours), Job::new(dir, theirs));
        compare(&own, ours, &format!("`{theirs}`"), &other);
    }
    let (dir, theirs) = (sample::openspec(scratch, 6, 332), "openspec list --json");
    let beside = format!("`{theirs}`, 6 open and 332 archived changes");
    compare(&Job::packed(&dir, overview), overview, &beside, &Job::new(&dir, theirs));
}
