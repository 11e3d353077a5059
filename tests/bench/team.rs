//! What it costs to wait for a team, and what a team gains.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::measure::{Job, figure, race};
use crate::sample::{self, FIRST_COMMIT, sh, write};
use crate::table::{Target, header, row};

/// The tasks of each story, and how long each takes.
const STORY_TASKS: usize = 4;
const TASK_SECONDS: usize = 3;
const IDLE_SECONDS: usize = 20;

/// A worker that only follows `OUTCOME`.
const WORKER: &str = r#"work() {
    while :; do
        eval "$(spec-tasks --claim . --wait 60s --shell --pick OUTCOME,REPLY=TASK,MERGE)"
        case $OUTCOME in
        claimed)
            id=$(jq -r .ID <<<"$REPLY") && sleep "$1" && touch "$id"
            spec-tasks --done "$id" && git add -A && git commit -qm "$id" ;;
        merge) git merge -q --no-edit "$(jq -r '.[0]' <<<"$MERGE")" ;;
        wait) ;;
        finished) return 0 ;;
        *) return 1 ;;
        esac
    done
}"#;

pub fn unattended(scratch: &Path) {
    header("A team", "What | Figure | Target");
    let dir = sample::worktrees(scratch, 16, 200);
    sh(
        &dir,
        "for i in {1..15}; do (cd ../$i && spec-tasks --done $(printf T%03d $i) && git commit -qam $i); done",
    );
    let claim =
        Job::new(&dir, "spec-tasks --claim me --wait 0s").undone_by("spec-tasks --release me");
    let cells = race([&claim, &Job::new(&dir, "git rev-parse")])
        .map(|[claim, git]| Target::AtMost((50.0 * git.ms).max(100.0)).cells(claim.ms));
    row("`--claim --wait`, 16 worktrees with commits, 200 tasks, in ms", cells);

    let dir = team(scratch, "waking", "- [ ] T001 First\n- [ ] T002 Second\n", 2);
    let script = format!(
        "spec-tasks -C 1 --claim . --wait 0s
        (/usr/bin/time -qo cpu -f %U+%S spec-tasks -C 2 --claim . --wait 1m || date +%s.%N >woke) &
        sleep {IDLE_SECONDS} && spec-tasks -C 1 --done T001 && git -C 1 commit -qam T001
        date +%s.%N >freed && wait"
    );
    sh(&dir, &script);
    let sum_in = |name| -> f64 {
        let text = std::fs::read_to_string(dir.join(name)).unwrap();
        text.trim().split('+').map(|number| number.parse::<f64>().unwrap()).sum()
    };
    row(
        "From a commit to the waiting worker's answer, in s",
        Ok(Target::AtMost(1.0).cells(sum_in("woke") - sum_in("freed"))),
    );
    let share = 100.0 * sum_in("cpu") / IDLE_SECONDS as f64;
    row(
        &format!("Share of a core over a wait of {IDLE_SECONDS} s, in %"),
        Ok(Target::AtMost(1.0).cells(share)),
    );

    let story = |story: usize| {
        let tasks = (1..=STORY_TASKS).map(|task| format!("- [ ] T{story}0{task} Work\n"));
        format!("## Phase {story}\n\n_Depends: none_\n\n{}\n", tasks.collect::<String>())
    };
    let dir = team(scratch, "stories", &(1..=4).map(story).collect::<String>(), 4);
    let start = Instant::now();
    sh(
        &dir,
        &format!(
            "{WORKER}
        for i in {{1..4}}; do (cd $i && work {TASK_SECONDS}) & workers+=($!); done
        for worker in ${{workers[@]}}; do wait $worker; done"
        ),
    );
    let (seconds, path) = (start.elapsed().as_secs_f64(), (STORY_TASKS * TASK_SECONDS) as f64);
    let what =
        format!("Four workers on four stories, in {} s, over their critical path", figure(seconds));
    row(&what, Ok(Target::AtMost(1.1).cells(seconds / path)));
}

/// A directory of worktrees, numbered from 1, with the merge driver and these `tasks`.
fn team(scratch: &Path, name: &str, tasks: &str, workers: usize) -> PathBuf {
    let dir = scratch.join(name);
    write(dir.join("1/specs/001-report/tasks.md"), tasks);
    let script = format!(
        "{FIRST_COMMIT} && spec-setup git
        for i in {{2..{workers}}}; do git worktree add -q ../$i -b w$i; done"
    );
    sh(&dir.join("1"), &script);
    dir
}
