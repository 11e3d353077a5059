//! 32 workers in 4 worktrees run a list of 200 tasks to its end, and some die on the way.
//!
//! A worker claims and ticks until nothing is ready. It then commits, takes in `main` by a merge or
//! a rebase, settles the conflicts, and moves `main` on. The test keeps its own books of who holds
//! what, and checks every claim against them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, RwLock};
use std::time::Duration;

use super::{TASKS, aged, worktrees};
use crate::util::{Dir, Run, bin_dir};

const TASK_COUNT: usize = 200;
const PHASE_LENGTH: usize = 50;
const WORKERS: usize = 32;

/// How a worktree takes in the work of the others.
struct Habit {
    name: &'static str,
    conflict_style: &'static str,
    rebases: bool,
}

const HABITS: [Habit; 4] = [
    Habit { name: "a", conflict_style: "merge", rebases: false },
    Habit { name: "b", conflict_style: "diff3", rebases: false },
    Habit { name: "c", conflict_style: "zdiff3", rebases: false },
    Habit { name: "d", conflict_style: "zdiff3", rebases: true },
];

struct Planned {
    file: usize,
    /// The tasks that must be ticked in a worktree before this one starts there.
    needs: Vec<usize>,
}

/// Phases of one task and then 49 parallel ones, of which some share a file or name another.
fn plan(rng: &mut fastrand::Rng) -> (String, Vec<Planned>) {
    let (mut list, mut tasks) = (String::new(), vec![]);
    for n in 0..TASK_COUNT {
        let (file, first) = (rng.usize(..80), n - n % PHASE_LENGTH);
        let mut needs: Vec<_> = (0..n.min(first + 1)).collect();
        if n == first {
            list += &format!(
                "\n## Phase {}\n\n- [ ] T{n:03} Start in src/f{file}.rs\n",
                n / PHASE_LENGTH + 1
            );
        } else if rng.usize(..10) == 0 {
            let other = rng.usize(first..n);
            needs.push(other);
            list += &format!("- [ ] T{n:03} [P] Build src/f{file}.rs (depends on T{other:03})\n");
        } else {
            list += &format!("- [ ] T{n:03} [P] Build src/f{file}.rs\n");
        }
        tasks.push(Planned { file, needs });
    }
    (list, tasks)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Held,
    /// Its `--done` has been started.
    Ticked,
}

struct Worktree {
    habit: &'static Habit,
    /// The user whom its workers run as, if not this one.
    user: Option<u32>,
    /// Git takes no lock of ours, so it has the worktree to itself.
    in_use: RwLock<()>,
    /// Held by the one idle worker who keeps asking for a task. The others need not ask meanwhile.
    lookout: Mutex<()>,
    has_new_ticks: AtomicBool,
    main_seen: AtomicUsize,
}

struct Team {
    dir: Dir,
    tasks: Vec<Planned>,
    trees: Vec<Worktree>,
    books: Mutex<BTreeMap<usize, Stage>>,
    /// How often `main` has moved.
    main: Mutex<usize>,
    /// How often something has happened that may end a wait.
    news: (Mutex<usize>, Condvar),
    deaths: AtomicUsize,
    conflicts: AtomicUsize,
}

impl Team {
    fn path(&self, tree: &Worktree, path: &str) -> String {
        self.dir.path(&format!("../{}/{path}", tree.habit.name))
    }

    fn spec_tasks(&self, tree: &Worktree, words: &[&str]) -> Command {
        let mut command = match tree.user {
            Some(_) => self.dir.command(&self.dir.path("../spec-tasks")),
            None => self.dir.command("spec-tasks"),
        };
        if let Some(user) = tree.user {
            command.uid(user).gid(user);
        }
        command.current_dir(self.path(tree, "")).args(words);
        command
    }

    fn git(&self, tree: &Worktree, words: &[&str]) -> Run {
        let style = format!("merge.conflictStyle={}", tree.habit.conflict_style);
        let options = ["git", "-c", &style, "-c", "core.editor=true", "-C", &self.path(tree, "")];
        let run = self.dir.run(&[&options, words].concat());
        // Git may have written the list anew, as root.
        for path in [TASKS, "specs/001-maps", "specs"] {
            std::os::unix::fs::chown(self.path(tree, path), tree.user, tree.user).unwrap();
        }
        run
    }

    fn is_ticked(&self, tree: &Worktree, tasks: &[usize]) -> bool {
        let list = fs::read_to_string(self.path(tree, TASKS)).unwrap();
        tasks.iter().all(|n| list.contains(&format!("[x] T{n:03}")))
    }

    fn announce(&self) {
        *self.news.0.lock().unwrap() += 1;
        self.news.1.notify_all();
    }

    /// Claims a task and ticks it, or dies trying.
    fn work(
        &self,
        tree: &Worktree,
        name: &str,
        rng: &mut fastrand::Rng,
        lookout: &mut Option<MutexGuard<()>>,
    ) -> Outcome {
        let _shared = tree.in_use.read().unwrap();
        let mut claim = self.spec_tasks(tree, &["--claim", name, "--expire", "1d"]);
        if rng.usize(..60) == 0 {
            kill_soon(&mut claim, rng);
            return Outcome::Died;
        }
        let run = Run::of(&mut claim);
        assert!(matches!(run.status, Some(0 | 1)) && !run.stdout.is_empty(), "{}", run.dump);
        let record: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        let Some(id) = record["TASK"]["ID"].as_str() else {
            return if record["OPEN_COUNT"] == 0 {
                Outcome::AllDone
            } else {
                Outcome::NothingReady
            };
        };
        let task: usize = id[1..].parse().unwrap();
        *lookout = None;
        self.book(tree, task);
        std::thread::yield_now();
        if rng.usize(..20) == 0 {
            self.books.lock().unwrap().remove(&task);
            return Outcome::Died;
        }
        self.books.lock().unwrap().insert(task, Stage::Ticked);
        let mut done = self.spec_tasks(tree, &["--done", id]);
        tree.has_new_ticks.store(true, SeqCst);
        if rng.usize(..15) == 0 {
            kill_soon(&mut done, rng);
            if !self.is_ticked(tree, &[task]) {
                self.books.lock().unwrap().remove(&task);
            }
            return Outcome::Died;
        }
        Run::of(&mut done).exits(0);
        Outcome::Ticked
    }

    fn book(&self, tree: &Worktree, task: usize) {
        assert!(self.is_ticked(tree, &self.tasks[task].needs), "T{task:03} comes too early");
        let mut books = self.books.lock().unwrap();
        assert_eq!(books.get(&task), None, "T{task:03} is handed out twice");
        for (other, _) in books.iter().filter(|(_, stage)| **stage == Stage::Held) {
            assert_ne!(self.tasks[*other].file, self.tasks[task].file, "T{other:03}, T{task:03}");
        }
        books.insert(task, Stage::Held);
    }

    /// Frees what a dead worker held: from another worktree by name, or by letting it expire.
    fn bury(&self, tree: &Worktree, name: &str, rng: &mut fastrand::Rng) {
        self.deaths.fetch_add(1, SeqCst);
        if rng.bool() {
            let other = &self.trees[rng.usize(..self.trees.len())];
            let _shared = other.in_use.read().unwrap();
            Run::of(&mut self.spec_tasks(other, &["--release", name])).exits(0);
        } else {
            let _alone = tree.in_use.write().unwrap();
            let [file, new] =
                ["claims.json", "aged"].map(|name| self.path(tree, &format!(".spec-tools/{name}")));
            if let Ok(claims) = fs::read_to_string(&file) {
                fs::write(&new, aged(&claims, name)).unwrap();
                std::os::unix::fs::chown(&new, tree.user, tree.user).unwrap();
                fs::rename(new, file).unwrap();
            }
        }
        self.announce();
    }

    /// Brings the worktree and `main` level.
    fn exchange(&self, tree: &Worktree) {
        let is_level = || {
            !tree.has_new_ticks.load(SeqCst)
                && tree.main_seen.load(SeqCst) == *self.main.lock().unwrap()
        };
        if is_level() {
            return;
        }
        let _alone = tree.in_use.write().unwrap();
        if is_level() {
            return;
        }
        let mut main = self.main.lock().unwrap();
        let has_new_ticks = tree.has_new_ticks.swap(false, SeqCst);
        if has_new_ticks {
            self.git(tree, &["commit", "-qam", "Tick", "--allow-empty"]).exits(0);
        }
        let verb = if tree.habit.rebases { "rebase" } else { "merge" };
        if self.git(tree, &[verb, "main"]).status != Some(0) {
            self.conflicts.fetch_add(1, SeqCst);
            Run::of(&mut self.spec_tasks(tree, &["--resolve"])).exits(0);
            self.git(tree, &["add", TASKS]).exits(0);
            self.git(tree, &[verb, "--continue"]).exits(0);
        }
        if has_new_ticks {
            self.git(tree, &["branch", "-f", "main"]).exits(0);
            *main += 1;
        }
        tree.main_seen.store(*main, SeqCst);
        self.announce();
    }

    fn worker(&self, number: usize, mut rng: fastrand::Rng) {
        let tree = &self.trees[number % self.trees.len()];
        let (mut life, mut lookout) = (0, None);
        loop {
            let name = format!("worker-{number}.{life}");
            let heard = *self.news.0.lock().unwrap();
            match self.work(tree, &name, &mut rng, &mut lookout) {
                Outcome::Ticked => {}
                Outcome::Died => {
                    self.bury(tree, &name, &mut rng);
                    life += 1;
                }
                Outcome::AllDone => return self.exchange(tree),
                Outcome::NothingReady if lookout.is_none() => {
                    self.exchange(tree);
                    lookout = Some(tree.lookout.lock().unwrap());
                }
                Outcome::NothingReady => {
                    self.exchange(tree);
                    let (news, patience) = (self.news.0.lock().unwrap(), Duration::from_secs(300));
                    let wait =
                        self.news.1.wait_timeout_while(news, patience, |news| *news == heard);
                    assert!(!wait.unwrap().1.timed_out(), "the team has stalled");
                }
            }
        }
    }
}

enum Outcome {
    Ticked,
    Died,
    NothingReady,
    AllDone,
}

/// Starts the command and kills it, perhaps before it has begun and perhaps after it has ended.
fn kill_soon(command: &mut Command, rng: &mut fastrand::Rng) {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_micros(rng.u64(..60_000)));
    child.kill().unwrap();
    child.wait().unwrap();
}

/// With `confined`, each worktree belongs to a user of its own, who can write nowhere else.
fn run_to_the_end(seed: u64, confined: bool) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (list, tasks) = plan(&mut rng);
    let dir = worktrees(&list, &HABITS.each_ref().map(|habit| habit.name));
    dir.out("git checkout -q --detach && git config --global safe.directory '*'");
    let tree = |(habit, user)| Worktree {
        habit,
        user: confined.then_some(user),
        in_use: RwLock::default(),
        lookout: Mutex::default(),
        has_new_ticks: AtomicBool::default(),
        main_seen: AtomicUsize::default(),
    };
    let trees: Vec<_> = HABITS.iter().zip(60_001..).map(tree).collect();
    if confined {
        // Those users may not be able to reach the build directory.
        dir.run(&["cp", bin_dir().join("spec-tasks").to_str().unwrap(), ".."]).exits(0);
        dir.out("chmod -R go=rX ..");
        for Worktree { habit, user, .. } in &trees {
            dir.out(&format!("chown -R {0}:{0} ../{1}", user.unwrap(), habit.name));
        }
    }
    let team = &Team {
        dir,
        tasks,
        trees,
        books: Mutex::default(),
        main: Mutex::default(),
        news: Default::default(),
        deaths: AtomicUsize::default(),
        conflicts: AtomicUsize::default(),
    };
    std::thread::scope(|scope| {
        for number in 0..WORKERS {
            let rng = rng.fork();
            scope.spawn(move || team.worker(number, rng));
        }
    });
    assert_eq!(team.dir.out(&format!("git show main:{TASKS}")) + "\n", list.replace("[ ]", "[x]"));
    assert_eq!(team.books.lock().unwrap().len(), TASK_COUNT);
    assert!(team.deaths.load(SeqCst) > 0 && team.conflicts.load(SeqCst) > 0);
    assert_eq!(team.dir.out("spec-tasks -C ../a --claims --pick CLAIMS"), r#"{"CLAIMS":[]}"#);
}

#[test]
fn a_crowd_finishes_a_list() {
    run_to_the_end(1, false);
}

#[test]
fn a_crowd_finishes_a_list_when_each_may_write_only_its_own_worktree() {
    // Only root can act as several users. `claims` has a smaller test of this for anyone.
    if Dir::bare().out("id -u") == "0" {
        run_to_the_end(2, true);
    }
}
