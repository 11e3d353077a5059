//! What a query costs beyond starting a program.

use std::path::Path;

use crate::measure::{Job, figure, race};
use crate::sample;
use crate::table::{Target, header, row};

pub fn beside_an_empty_program(scratch: &Path) {
    header("Queries", "Query, at 50 features | Cost | × empty | Static, × empty | Target");
    let spec_kit = sample::spec_kit(scratch, 50);
    let empty = Job::new(&spec_kit, "empty");
    let noise = race([&empty, &Job::new(&spec_kit, "empty")]);
    let cells = noise.map(|[a, b]| format!("{b} | {} | | ", figure(b.ms / a.ms)));
    row("`empty`", cells);

    let query = |dir: &Path, line: &str, layout: &str| {
        let target =
            if line.starts_with("spec-check") { Target::None } else { Target::AtMost(1.0) };
        let costs = race([&empty, &Job::new(dir, line), &Job::packed(dir, line)]);
        let cells = costs.map(|[empty, dynamic, packed]| {
            let ratio = figure(dynamic.ms / empty.ms);
            format!("{dynamic} | {ratio} | {}", target.cells(packed.ms / empty.ms))
        });
        row(&format!("`{line}`{layout}"), cells);
    };
    for line in [
        "spec-root",
        "spec-slug Real-time chat system",
        "spec-next-id",
        "spec-docs",
        "spec-template plan",
        "spec-stack",
        "spec-tasks",
        "spec-tasks --show T021",
        "spec-check",
        "wf-state get",
        "wf-state status",
        "md-marker-merge CLAUDE.md --from stack.md --check",
        "md-bash-lint prompt.md",
    ] {
        query(&spec_kit, line, "");
    }
    let openspec = sample::openspec(scratch, 50, 0);
    for (dir, layout) in [(openspec, ", OpenSpec"), (sample::kiro(scratch, 50), ", Kiro")] {
        for line in ["spec-docs", "spec-tasks", "spec-stack", "spec-check"] {
            query(&dir, line, layout);
        }
    }
}
