//! What a round has come to, in words: the facts, and then the one thing to do next.

use std::collections::HashSet;

use base::{Record, record, text};
use documents::tasks::Task;
use documents::team::{Awaited, Branch, Change, Progress};
use frame::{Context, Reply};

use crate::{duration, edits, report, view};

/// The most tasks that are named one by one.
const MOST_FACTS: usize = 50;

pub struct Advice {
    outcome: &'static str,
    merge: Vec<String>,
    caption: &'static str,
    facts: Vec<String>,
    branch: Option<String>,
    /// What follows `Next:`.
    next: String,
}

impl Advice {
    fn new(outcome: &'static str, next: String) -> Self {
        Self { outcome, merge: vec![], caption: "", facts: vec![], branch: None, next }
    }

    pub fn with_facts(self, caption: &'static str, mut all: impl Iterator<Item = String>) -> Self {
        let mut facts: Vec<_> = all.by_ref().take(MOST_FACTS).collect();
        let more = all.count();
        facts.extend((more > 0).then(|| format!("And {more} more.")));
        Self { caption, facts, ..self }
    }

    /// `step` is what to do, such as ``run `git commit` ``.
    pub fn commit(why: String, step: &str) -> Self {
        Self::new("commit", format!("{step}, then claim again."))
            .with_facts("Unfinished here", [why].into_iter())
    }

    pub fn claimed(task: Task) -> Self {
        Self::new(
            "claimed",
            format!("do {}, then tick it, or block it if it cannot be done.", task.name()),
        )
    }

    pub fn merge(branches: &[Branch]) -> Self {
        let merge: Vec<_> = branches.iter().map(|branch| branch.name.clone()).collect();
        let line = |name: &String| format!("git merge --no-edit {}", text::shell_word(name));
        let line = merge.iter().map(line).collect::<Vec<_>>().join(" && ");
        let next = format!("run `{line}`, then claim again, even if git reports a conflict.");
        let change = |Change { name, to, .. }: &Change| match to {
            Progress::Done => name.clone(),
            Progress::Blocked => format!("{name} as blocked"),
            Progress::Open => format!("{name} as open"),
        };
        // What two branches share is named once, or it would seem to have been done twice.
        let mut named = HashSet::new();
        let fact = |Branch { name, changes }: &Branch| {
            let new = changes.iter().map(change).filter(|change| named.insert(change.clone()));
            text::choices(&format!("{name} brings"), new) + "."
        };
        Self { merge, ..Self::new("merge", next) }
            .with_facts("Not merged here yet", branches.iter().map(fact))
    }

    pub fn wait(awaited: &[Awaited]) -> Self {
        let fact = |Awaited { agent, name, is_held, age, .. }: &Awaited| {
            let age = duration::rounded(*age);
            match is_held {
                true => format!("{agent} has held {name} for {age}."),
                false => format!("{agent} changed {name} {age} ago, and has not committed."),
            }
        };
        Self::new("wait", "claim again.".into()).with_facts("Waiting", awaited.iter().map(fact))
    }

    /// `open` are the tasks that are left. Those that say why come first.
    pub fn blocked(mut open: Vec<Task>, branch: Option<String>) -> Self {
        open.sort_by_cached_key(|task| task.reason().is_none());
        let fact = |task: &Task| {
            let why = report::state(*task).unwrap_or_else(|| match edits::open_need(*task) {
                Some(need) => format!("waits for {}", need.name()),
                None => "waits for another of these".into(),
            });
            format!("{} ({why})", report::line(*task))
        };
        let advice = if open.is_empty() {
            Self::new("blocked", "stop, and report that the list has no task.".into())
        } else {
            Self::new("blocked", "stop, and report the tasks that are left for a person.".into())
        };
        Self { branch, ..advice.with_facts("Left for a person", open.iter().map(fact)) }
    }

    pub fn finished(branch: Option<String>) -> Self {
        Self { branch, ..Self::new("finished", "stop; the list is finished.".into()) }
    }

    /// `keys`, and then its own.
    pub fn after(&self, mut keys: Record) -> Record {
        keys.extend(record! { view::OUTCOME => self.outcome, "MERGE" => self.merge.clone() });
        keys
    }

    /// The reply, where no task was claimed. `reply` puts other keys around those that it is given.
    pub fn refusal(&self, reply: impl FnOnce(Record) -> Reply, cx: &Context) -> Reply {
        let reason = format!("no task was claimed. Next: {}", text::one_line(&self.next));
        view::no_task(self.facts.clone(), self.text(), reason, |keys| reply(self.after(keys)), cx)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        if !self.facts.is_empty() {
            text += &format!("{}:\n", self.caption);
            text.extend(self.facts.iter().map(|fact| format!("  {}\n", text::one_line(fact))));
            text += "\n";
        }
        if let Some(branch) = &self.branch {
            text += &format!("Branch: {branch}\n");
        }
        text + &format!("Next: {}\n", text::one_line(&self.next))
    }
}
