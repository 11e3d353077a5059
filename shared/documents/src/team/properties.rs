//! Random teams follow [`outcome`] in a model of git, while some die, block tasks and add others.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::merge::Copies;
use super::{Hold, Keys, Outcome, Snapshot, Teammate, outcome};
use crate::tasks::List;

const EXPIRE: u64 = 60;
const MOST_STEPS: usize = 3000;

struct Commit {
    /// Itself and all that it comes from.
    history: BTreeSet<usize>,
    list: String,
}

#[derive(Clone, PartialEq)]
enum Doing {
    Asking,
    Working(String),
    /// It has ticked or blocked this task, and has yet to commit.
    Closed(String),
    Stopped,
}

struct Worker {
    head: usize,
    list: String,
    doing: Doing,
    is_dead: bool,
}

#[derive(Default)]
struct World {
    commits: Vec<Commit>,
    workers: Vec<Worker>,
    /// The worker that holds each task.
    holds: BTreeMap<String, usize>,
    /// For each task, those that it names, and those that only stand before it.
    needs: BTreeMap<String, (Vec<String>, Vec<String>)>,
    closed: BTreeSet<String>,
    blocked: BTreeSet<String>,
    last_to_stop: usize,
}

fn merge(base: &str, ours: &str, theirs: &str) -> String {
    let copies = Copies::new(ours.as_bytes(), theirs.as_bytes(), Some(base.as_bytes())).unwrap();
    let merged = copies.merge_all().unwrap_or_else(|| panic!("{base}\n{ours}\n{theirs}"));
    String::from_utf8(merged).unwrap()
}

impl World {
    fn new(rng: &mut Rng) -> Self {
        let (mut world, mut list) = (Self::default(), String::new());
        let id = |n: usize| format!("T{n:03}");
        let (mut run_start, mut was_parallel) = (0, false);
        for n in 0..rng.usize(1..10) {
            let is_parallel = rng.usize(..4) > 0;
            if !(is_parallel && was_parallel) {
                run_start = n;
            }
            was_parallel = is_parallel;
            let named: Vec<_> =
                (n > 0 && rng.usize(..5) == 0).then(|| id(rng.usize(..n))).into_iter().collect();
            let mark = if is_parallel { "[P] " } else { "" };
            let after: String = named.iter().map(|id| format!(" (depends on {id})")).collect();
            list += &format!("- [ ] {} {mark}Part {n} of f{}.rs{after}\n", id(n), rng.usize(..6));
            world.needs.insert(id(n), (named, (0..run_start).map(id).collect()));
        }
        let worker =
            |_| Worker { head: 0, list: list.clone(), doing: Doing::Asking, is_dead: false };
        world.workers = (0..rng.usize(1..5)).map(worker).collect();
        world.commits.push(Commit { history: [0].into(), list });
        world
    }

    fn merge_bases(&self, one: usize, other: usize) -> Vec<usize> {
        let shared = &self.commits[one].history & &self.commits[other].history;
        let is_latest = |base: &usize| {
            shared.iter().all(|later| later == base || !self.commits[*later].history.contains(base))
        };
        shared.iter().copied().filter(is_latest).collect()
    }

    fn commit(&mut self, worker: usize, merged: Option<usize>) {
        let Worker { head, list, .. } = &mut self.workers[worker];
        let parents = [*head].into_iter().chain(merged);
        let mut history: BTreeSet<_> =
            parents.flat_map(|parent| self.commits[parent].history.clone()).collect();
        *head = self.commits.len();
        history.insert(*head);
        self.commits.push(Commit { history, list: list.clone() });
    }

    fn teammate(&self, own: usize, other: usize) -> Teammate {
        let Worker { head, list, is_dead, .. } = &self.workers[other];
        let bases = self.merge_bases(self.workers[own].head, *head);
        Teammate {
            name: other.to_string(),
            branch: other.to_string(),
            bases: bases.iter().map(|&base| self.commits[base].list.clone().into()).collect(),
            committed: self.commits[*head].list.clone().into(),
            working: Some(list.clone().into()),
            idle: if *is_dead { EXPIRE } else { 0 },
            overruled: vec![],
        }
    }

    fn ask(&mut self, own: usize, rng: &mut Rng) {
        let text = self.workers[own].list.clone();
        let list = List::parse(text.as_bytes()).unwrap();
        let hold = |(id, &holder): (&String, &usize)| {
            let theirs = List::parse(self.workers[holder].list.as_bytes()).unwrap();
            Hold {
                task: Keys::new(&theirs).handle(theirs.find(id).unwrap()),
                agent: holder.to_string(),
                worktree: holder.to_string(),
                is_own: holder == own,
                age: if self.workers[holder].is_dead { EXPIRE } else { 0 },
            }
        };
        let others = (0..self.workers.len()).filter(|&other| other != own);
        let snapshot = Snapshot {
            list: &list,
            bytes: text.as_bytes(),
            story: None,
            phase: None,
            holds: self.holds.iter().map(hold).collect(),
            teammates: others.map(|other| self.teammate(own, other)).collect(),
            expire: Some(EXPIRE),
        };
        match outcome(&snapshot).unwrap() {
            Outcome::Claimed { task, .. } => self.start(own, task.name()),
            Outcome::Merge(branches) => branches
                .iter()
                .for_each(|branch| self.take_in(own, branch.name.parse().unwrap(), rng)),
            Outcome::Wait(_) => {}
            end @ (Outcome::Blocked | Outcome::Finished) => {
                assert_eq!(end == Outcome::Blocked, text.contains("[ ]"), "{text}");
                (self.workers[own].doing, self.last_to_stop) = (Doing::Stopped, own);
            }
        }
    }

    fn start(&mut self, own: usize, id: String) {
        let is_here = |id: &String| self.workers[own].list.contains(&format!("[x] {id}"));
        let (named, earlier) = &self.needs[&id];
        let are_here =
            named.iter().all(is_here) && earlier.iter().all(|id| is_here(id) || self.is_stuck(id));
        assert!(are_here, "{id} is early in\n{}", self.workers[own].list);
        assert!(!self.closed.contains(&id), "{id} is handed out again");
        let is_busy = |worker: &Worker| {
            !worker.is_dead
                && matches!(&worker.doing, Doing::Working(own) | Doing::Closed(own) if *own == id)
        };
        assert!(!self.workers.iter().any(is_busy), "{id} is handed out twice");
        self.holds.insert(id.clone(), own);
        self.workers[own].doing = Doing::Working(id);
    }

    /// Whether the task is blocked, or names one that is.
    fn is_stuck(&self, id: &String) -> bool {
        self.blocked.contains(id) || self.needs[id].0.iter().any(|need| self.is_stuck(need))
    }

    /// Merges a teammate, at times as a squash, which leaves the merge base where it was.
    fn take_in(&mut self, own: usize, other: usize, rng: &mut Rng) {
        let theirs = self.workers[other].head;
        let bases = self.merge_bases(self.workers[own].head, theirs);
        let base = bases
            .iter()
            .fold(String::new(), |all, &base| merge("", &all, &self.commits[base].list));
        self.workers[own].list = merge(&base, &self.workers[own].list, &self.commits[theirs].list);
        self.commit(own, (rng.usize(..5) > 0).then_some(theirs));
    }

    fn close(&mut self, own: usize, id: String, rng: &mut Rng) {
        let list = &mut self.workers[own].list;
        let line = list.lines().find(|line| line.contains(&format!("] {id}"))).unwrap().to_owned();
        *list = match rng.usize(..8) {
            0 => list.replace(&line, &format!("{line}\n  - _Blocked: by {own}_")),
            _ => list.replace(&line, &line.replace("[ ]", "[x]")),
        };
        if rng.usize(..6) == 0 {
            let new = format!("T{:03}", self.needs.len());
            *list += &format!("- [ ] {new} [P] Mend {new} (depends on {id})\n");
            self.needs.insert(new, (vec![id.clone()], vec![]));
        }
        self.holds.remove(&id);
        self.workers[own].doing = Doing::Closed(id);
    }

    fn step(&mut self, own: usize, rng: &mut Rng) {
        match self.workers[own].doing.clone() {
            // The first worker lives, so that the work can end.
            _ if own > 0 && rng.usize(..30) == 0 => self.workers[own].is_dead = true,
            Doing::Asking => self.ask(own, rng),
            Doing::Working(id) => self.close(own, id, rng),
            Doing::Closed(id) => {
                if !self.workers[own].list.contains(&format!("[x] {id}")) {
                    self.blocked.insert(id.clone());
                }
                assert!(self.closed.insert(id));
                self.commit(own, None);
                self.workers[own].doing = Doing::Asking;
            }
            Doing::Stopped => unreachable!(),
        }
    }
}

#[test]
fn any_team_stops_with_each_task_done_once() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::new(&mut rng);
        for step in 0.. {
            let is_active = |&own: &usize| {
                !world.workers[own].is_dead && world.workers[own].doing != Doing::Stopped
            };
            let active: Vec<_> = (0..world.workers.len()).filter(is_active).collect();
            let Some(own) = rng.choice(active) else { break };
            assert!(step < MOST_STEPS, "seed {seed}: the team does not stop");
            world.step(own, &mut rng);
        }
        let gathered = &world.workers[world.last_to_stop].list;
        for id in world.needs.keys() {
            let is_committed =
                world.commits.iter().any(|commit| commit.list.contains(&format!("] {id}")));
            let mark = if world.is_stuck(id) { ' ' } else { 'x' };
            assert!(
                !is_committed || gathered.contains(&format!("[{mark}] {id}")),
                "seed {seed}: {id} in\n{gathered}"
            );
        }
    }
}
