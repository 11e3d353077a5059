//! Scripted workers, each with a worktree, who do only what the last line of `--wait` says.
//!
//! A task's code is a line in one shared file, so that merges conflict in code too. The workers take
//! turns at random, a step at a time, and the test checks each claim against its own books.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{TASKS, age, command_in, driver, project, reftable};
use crate::util::Dir;

const PLAN: &str = "\
- [ ] T001 Lay out
- [ ] T002 [P] Draw in draw.rs
- [ ] T003 [P] Zoom in zoom.rs
- [ ] T004 [P] Pay in pay.rs
- [ ] T005 [P] Pan in draw.rs
- [ ] T006 [P] Refund (depends on T004)
- [ ] T007 Ship
";
/// It turns out to need a person, so T006 is never done.
const BLOCKED: &str = "T004";
/// Whoever does it adds a task.
const ADDERS: [&str; 2] = ["T002", "T003"];
const NAMES: [&str; 3] = ["ann", "bob", "cy"];
const MOST_STEPS: usize = 400;

fn needs(id: &str) -> &'static [&'static str] {
    match id {
        "T001" => &[],
        "T002" | "T003" | "T004" => &["T001"],
        "T005" => &["T001", "T002"],
        "T006" => &["T004"],
        "T007" => &["T001", "T002", "T003", "T005"],
        _ => &["T001", "T002", "T003", "T005", "T007"],
    }
}

/// How a worker takes in a teammate's commits.
#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Merge,
    Detached,
    Rebase,
    Squash,
}

#[derive(Clone, PartialEq)]
enum Step {
    Ask,
    Work(String),
    Close(String),
    Commit(String),
    /// Act on this last line.
    Follow(String),
    Stopped,
    Dead,
}

struct Team {
    dir: Dir,
    habits: [Habit; 3],
    steps: [Step; 3],
    closed: BTreeSet<String>,
    last_to_stop: usize,
}

impl Team {
    fn sh(&self, worker: usize, line: &str) -> crate::util::Run {
        self.dir.sh(&format!("cd ../{} && {line}", NAMES[worker]))
    }

    fn ask(&mut self, worker: usize) -> Step {
        let run = self.sh(worker, "spec-tasks --claim . --wait 0s --expire 1h --text");
        let next = run.stdout.lines().last().and_then(|line| line.strip_prefix("Next: "));
        let next = next.expect(&run.dump);
        assert_eq!(run.status, Some(i32::from(!next.starts_with("do "))), "{}", run.dump);
        let Some(id) = next.strip_prefix("do ").map(|rest| &rest[..4]) else {
            if next.starts_with("stop") {
                self.last_to_stop = worker;
                return Step::Stopped;
            }
            return if next == "claim again." { Step::Ask } else { Step::Follow(next.into()) };
        };
        let code = self.dir.read(&format!("../{}/code", NAMES[worker]));
        assert!(needs(id).iter().all(|need| code.contains(need)), "{id} is early:\n{code}");
        let is_on_it = |step: &Step| matches!(step, Step::Work(own) | Step::Close(own) | Step::Commit(own) if own == id);
        assert!(!self.closed.contains(id) && !self.steps.iter().any(is_on_it), "{id} twice");
        Step::Work(id.into())
    }

    fn follow(&self, worker: usize, next: &str) {
        if let Some((files, _)) = next
            .strip_prefix("settle the conflicts in ")
            .and_then(|rest| rest.split_once(", keeping"))
        {
            assert_eq!(
                files,
                "code",
                "{}",
                self.dir.read(&format!("../{}/{TASKS}", NAMES[worker]))
            );
            self.sh(worker, "grep '^T' code | sort -u >../code.$$ && mv ../code.$$ code").exits(0);
        }
        let line = command_in(next);
        let branch =
            line.strip_prefix("git merge --no-edit ").and_then(|rest| rest.split(' ').next());
        let line = match (self.habits[worker], branch) {
            (Habit::Rebase, Some(branch)) => format!("git rebase {branch}"),
            (Habit::Squash, Some(branch)) => format!("git merge --squash {branch}"),
            _ => line.to_owned(),
        };
        let run = self.sh(worker, &line);
        assert!(run.status == Some(0) || run.stdout.contains("CONFLICT"), "{}", run.dump);
    }

    fn step(&mut self, worker: usize) {
        self.steps[worker] = match self.steps[worker].clone() {
            Step::Ask => self.ask(worker),
            Step::Work(id) => {
                self.sh(worker, &format!("echo '{id} by {}' >>code", NAMES[worker])).exits(0);
                if ADDERS.contains(&&*id) {
                    self.sh(
                        worker,
                        &format!("spec-tasks --add 'Mend what {} found'", NAMES[worker]),
                    )
                    .exits(0);
                }
                Step::Close(id)
            }
            Step::Close(id) => {
                let line = match &*id {
                    BLOCKED => format!("git stash -u && spec-tasks --block {id} --note 'no key'"),
                    _ => format!("spec-tasks --done {id}"),
                };
                self.sh(worker, &line).exits(0);
                Step::Commit(id)
            }
            Step::Commit(id) => {
                self.sh(worker, &format!("git add -A && git commit -m {id}")).exits(0);
                self.closed.insert(id);
                Step::Ask
            }
            Step::Follow(next) => {
                self.follow(worker, &next);
                Step::Ask
            }
            Step::Stopped | Step::Dead => unreachable!(),
        }
    }
}

/// The first worker that is about to take a step that `dies_at` picks is killed.
fn run(dir: Dir, habits: [Habit; 3], dies_at: Option<fn(&Step) -> bool>, seed: u64) {
    // One worktree is on old work that was given up, and another has been deleted.
    dir.out("git worktree add -q ../stale && git worktree add -q ../gone && rm -r ../gone");
    dir.write(&format!("../stale/{TASKS}"), PLAN.replace("[ ]", "[x]"))
        .out("git -C ../stale commit -qam old");
    for (name, habit) in NAMES.iter().zip(habits) {
        let detach = if habit == Habit::Detached { "--detach" } else { "" };
        dir.out(&format!("git worktree add -q {detach} ../{name}"));
    }
    let steps = [Step::Ask, Step::Ask, Step::Ask];
    let mut team = Team { dir, habits, steps, closed: BTreeSet::new(), last_to_stop: 0 };
    let mut rng = Rng::with_seed(seed);
    for count in 0.. {
        let active =
            (0..3).filter(|&worker| ![Step::Stopped, Step::Dead].contains(&team.steps[worker]));
        let Some(worker) = rng.choice(active.collect::<Vec<_>>()) else { break };
        assert!(count < MOST_STEPS, "the team does not stop");
        if !team.steps.contains(&Step::Dead)
            && dies_at.is_some_and(|dies_at| dies_at(&team.steps[worker]))
        {
            team.steps[worker] = Step::Dead;
            age(&team.dir, NAMES[worker]);
        } else {
            team.step(worker);
        }
    }
    let gathered =
        |file| team.sh(team.last_to_stop, &format!("git show HEAD:{file}")).exits(0).stdout;
    let (list, code) = (gathered(TASKS), gathered("code"));
    let ids = |marks: &str| -> Vec<_> {
        list.lines().filter_map(|line| Some(&line.strip_prefix(marks)?[..4])).collect()
    };
    assert_eq!(ids("- [ ] "), ["T004", "T006"], "{list}");
    let written: BTreeSet<_> = code.lines().collect();
    assert_eq!(written.iter().map(|line| &line[..4]).collect::<Vec<_>>(), ids("- [x] "), "{code}");
    assert_eq!(written.len(), 7, "{list}");
    assert_eq!(team.steps.contains(&Step::Dead), dies_at.is_some(), "seed {seed}");
}

fn planned() -> Dir {
    let dir = project(PLAN);
    dir.write("code", "");
    dir
}

fn repository(has_driver: bool) -> Dir {
    let dir = planned();
    dir.git_init();
    if has_driver {
        driver(&dir);
    }
    dir
}

#[test]
fn a_team_that_merges_finishes() {
    for has_driver in [false, true] {
        run(repository(has_driver), [Habit::Merge; 3], None, has_driver.into());
    }
}

#[test]
fn a_team_that_rebases_squashes_and_has_no_branch_finishes() {
    for has_driver in [false, true] {
        let habits = [Habit::Rebase, Habit::Squash, Habit::Detached];
        run(repository(has_driver), habits, None, has_driver.into());
    }
}

#[test]
fn a_team_finishes_in_a_reftable() {
    let dir = planned();
    if reftable(&dir) {
        run(dir, [Habit::Merge, Habit::Detached, Habit::Rebase], None, 2);
    }
}

#[test]
fn a_team_finishes_though_one_is_killed_at_any_step() {
    let deaths: [fn(&Step) -> bool; 5] = [
        |step| matches!(step, Step::Work(_)),
        |step| matches!(step, Step::Close(_)),
        |step| matches!(step, Step::Commit(_)),
        |step| matches!(step, Step::Follow(next) if next.contains("git merge")),
        |step| matches!(step, Step::Follow(next) if !next.contains("git merge")),
    ];
    for (seed, dies_at) in (0..).zip(deaths) {
        run(repository(seed % 2 == 1), [Habit::Merge; 3], Some(dies_at), seed);
    }
}

#[test]
fn workers_that_run_at_once_and_sleep_finish() {
    let list: String = (10..22)
        .map(|n| format!("- [ ] T0{n} {} Part {n}\n", if n % 4 == 0 { "" } else { "[P]" }))
        .collect();
    let dir = super::worktrees(&list, &NAMES);
    let script = r#"
        for round in $(seq 200); do
            next=$(spec-tasks --claim . --wait 5m --text | tail -n 1)
            case $next in
            'Next: do '*) id=$(echo "$next" | cut -c10-13) && echo $id >>../log && touch $id &&
                spec-tasks --done $id && git add -A && git commit -m $id || exit 1 ;;
            'Next: run '*) sh -c "$(echo "$next" | cut -d'`' -f2)" ;;
            'Next: stop; the list is finished.') ls T0* | wc -l >&3; exit ;;
            *) exit 1 ;;
            esac
        done 3>&1 >&2"#;
    for run in dir.race(NAMES.map(|name| format!("cd ../{name} && {script}"))) {
        assert_eq!(run.exits(0).stdout.trim(), "12");
    }
    assert_eq!(dir.read("../log").lines().count(), 12);
}
