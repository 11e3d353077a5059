//! The replies about one task list: its progress, or one of its tasks.

use std::collections::HashSet;

use base::{Record, Result, record, text};
use documents::tasks::{List, Schedule, Scope, Task, schedule};
use frame::{Context, Reply, key};
use project::Project;
use project::since::Since;

use crate::args::Options;
use crate::claims::{self, Claim, Taking};
use crate::report::{self, Counts, section};
use crate::show::Shown;
use crate::since::{self, Changed, Earlier};
use crate::source::Source;
use crate::{gate, page};

const CLAIMS: &str = "CLAIMS";
pub const OUTCOME: &str = "OUTCOME";
const TASK: &str = "TASK";

pub struct View<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub source: &'a Source,
    pub list: &'a List<'a>,
    pub scope: &'a Scope,
}

impl<'a> View<'a> {
    pub fn tasks(&self) -> impl Iterator<Item = Task<'a>> {
        self.list.tasks().filter(|&task| self.scope.contains(task))
    }

    /// A reply with `own` keys between the counts and the feature's.
    fn reply(&self, counts: Counts, own: Record) -> Reply {
        let mut keys = counts.after(Record::new());
        keys.extend(own.into_iter().chain(self.source.context.clone()));
        Reply::new(keys).check(!self.options.require_done || counts.is_complete(), || {
            counts.failure_reason(gate::what_is_left(self.tasks(), "spec-tasks"))
        })
    }

    pub fn with_counts(&self, own: Record) -> Reply {
        self.reply(Counts::of(self.tasks()), own)
    }

    /// The counts, the phases and what may start, followed by `more` keys.
    pub fn progress(&self, claims: &[Claim], more: Record, cx: &Context) -> Result<Reply> {
        let Some(reference) = &self.options.since else {
            return self.progress_with(None, claims, more, cx);
        };
        let feature = self.source.feature.as_ref().expect("--since is refused without a file");
        let since = Since::one(self.project, reference, feature)?;
        let earlier = Earlier::read(&since, feature, &self.source.documents[0].path)?;
        let old = earlier.list()?;
        let mut changed = since::changed(&old, self.list);
        for (_, tasks) in changed.iter_mut().filter(|(key, _)| *key != key::REMOVED) {
            tasks.retain(|&task| self.scope.contains(task));
        }
        self.progress_with(Some(&changed), claims, more, cx)
    }

    fn progress_with(
        &self,
        changed: Option<&Changed>,
        claims: &[Claim],
        more: Record,
        cx: &Context,
    ) -> Result<Reply> {
        let (counts, phases) = (Counts::of(self.tasks()), report::phases(self.list, self.scope));
        // Scheduling is most of the work on a long list, and a count needs none of it.
        let (next, waiting) = if cx.wants_key(report::NEXT) || cx.wants_key(key::WAITING) {
            let Schedule { next, waiting, .. } =
                schedule(self.list, self.scope, &claims::taken(claims));
            (next, waiting)
        } else {
            (vec![], vec![])
        };
        let chosen = |key, test: fn(&Task) -> bool| {
            let tasks = cx.wants_key(key).then(|| self.list.entries()).into_iter().flatten();
            tasks.filter(move |task| self.scope.contains(*task) && test(task))
        };
        let (blocked, skipped) = (
            chosen(report::BLOCKED, report::is_blocked),
            chosen(report::SKIPPED, report::is_skipped),
        );
        let mut keys = record! { report::PHASES => (), report::NEXT => () };
        if !waiting.is_empty() {
            keys.insert(key::WAITING.into(), waiting.clone().into());
        }
        keys.extend(record! { report::BLOCKED => (), report::SKIPPED => () });
        keys.extend(more);
        let page = self
            .options
            .markdown
            .then(|| page::of_list(self.source.short_name(), self.list, self.scope, changed));
        keys.extend(page.clone().map(|page| (key::MARKDOWN.into(), page.into())));
        let mut reply = self.reply(counts, keys);
        let edited = self.source.documents[0].named(self.list).map(|(task, _)| task);
        let edited = report::lines(edited);
        // After an edit, what may start and who holds what would read as orders to a worker.
        if cx.wants_text()
            && !(edited.is_empty()
                || self.options.list
                || self.options.claims
                || page.is_some()
                || changed.is_some())
        {
            return Ok(
                reply.with_text(cx, || report::bars(&self.source.name, counts, vec![]) + &edited)
            );
        }
        if cx.wants_text() {
            let mut text = report::bars(&self.source.name, counts, phases);
            if self.options.list {
                text += &section("Tasks", &report::lines(self.tasks()));
            } else {
                text += &section("Ready", &report::lines(next.iter().copied()));
                let ready: HashSet<_> = next.iter().map(|task| task.index()).collect();
                let blocked = blocked.filter(|task| !ready.contains(&task.index()));
                text += &section("Blocked", &report::lines(blocked));
                text += &section("Skipped", &report::lines(skipped));
            }
            for (key, tasks) in changed.into_iter().flatten() {
                text += &section(&since::caption(key), &report::lines(tasks.iter().copied()));
            }
            text += &(section("Claims", &claims::table(claims))
                + &section("Waiting", &indented(&waiting)));
            return Ok(reply.with_text(cx, || page.unwrap_or(text)));
        }
        let phases =
            phases.into_iter().map(|(name, counts)| counts.after(record! { key::NAME => name }));
        let next = next.into_iter().filter(|_| cx.wants_key(report::NEXT));
        reply = reply
            .with_rows(report::PHASES, phases.collect())
            .with_rows(report::NEXT, next.map(report::item).collect())
            .with_rows(report::BLOCKED, blocked.map(report::item).collect())
            .with_rows(report::SKIPPED, skipped.map(report::item).collect());
        for (key, tasks) in changed.into_iter().flatten() {
            reply = reply.with_rows(key, tasks.iter().copied().map(report::item).collect());
        }
        if self.options.claims {
            reply = reply.with_rows(CLAIMS, claims.iter().map(claims::row).collect::<Result<_>>()?);
        }
        if self.options.list {
            let holders = claims::holders(claims);
            let item = |task: Task| {
                let mut row = report::item(task);
                row.extend(
                    holders.get(&task.index()).map(|&agent| (key::CLAIMED_BY.into(), agent.into())),
                );
                row
            };
            reply = reply.with_rows(report::ITEMS, self.tasks().map(item).collect());
        }
        Ok(reply)
    }

    /// The reply to `--show`.
    pub fn shown(&self, task: Task, claims: &[Claim], cx: &mut Context) -> Reply {
        let (keys, text) =
            self.brief(task, claims::holders(claims).remove(&task.index()), None, cx);
        self.with_counts(keys).with_text(cx, || text)
    }

    /// The reply to a plain `--claim`.
    pub fn claimed(&self, taking: Taking, agent: &str, cx: &mut Context) -> Reply {
        match taking {
            Taking::Got { task, from } => {
                let (keys, text) = self.brief(task, Some(agent), from, cx);
                self.with_counts(keys).with_text(cx, || text)
            }
            Taking::Waiting(waiting) => self.nothing_ready(waiting, cx),
        }
    }

    /// The keys for one task, and its text if that is wanted.
    pub fn brief(
        &self,
        task: Task,
        holder: Option<&str>,
        taken_from: Option<String>,
        cx: &mut Context,
    ) -> (Record, String) {
        let shown = Shown::new(task, holder, self.project, self.source.feature.as_ref(), cx);
        let text = cx.wants_text().then(|| match &taken_from {
            Some(agent) => {
                format!("Taken over from {agent}, who may have begun it.\n\n{}", shown.text())
            }
            None => shown.text(),
        });
        let blocked: Vec<_> = shown.blocked_before().map(report::item).collect();
        let mut keys = record! { TASK => shown.record(), report::BLOCKED => blocked };
        keys.extend(taken_from.map(|agent| (key::TAKEN_FROM.into(), agent.into())));
        (keys, text.unwrap_or_default())
    }

    fn nothing_ready(&self, waiting: Vec<String>, cx: &Context) -> Reply {
        let reason = match &waiting[..] {
            [] => "no task is open".to_owned(),
            [only] => format!("no task is ready: {only}"),
            [first, rest @ ..] => {
                format!("no task is ready: {first} WAITING has {} more.", rest.len())
            }
        };
        let text = section("Waiting", &indented(&waiting)).trim_start().to_owned();
        no_task(waiting, text, reason, |keys| self.with_counts(keys), cx)
    }
}

/// The reply to a claim that gets no task. `reply` puts other keys around those that it is given.
pub fn no_task(
    waiting: Vec<String>,
    text: String,
    reason: String,
    reply: impl FnOnce(Record) -> Reply,
    cx: &Context,
) -> Reply {
    // `-r TASK.ID` has nothing to print. As an error it would hide the reason, and undo any tick.
    let wanted = cx.wanted_keys();
    let is_part_of_task =
        |key: &String| key.split_once('.').is_some_and(|(start, _)| start == TASK);
    let asks_outcome = wanted.iter().any(|key| key == OUTCOME);
    if !asks_outcome && (wanted == [TASK] || wanted.iter().any(is_part_of_task)) {
        return Reply::document(vec![]).check(false, || reason);
    }
    let reply = reply(record! { TASK => (), key::WAITING => waiting }).check(false, || reason);
    if text.is_empty() { reply } else { reply.explained() }.with_text(cx, || text)
}

fn indented(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("  {}\n", text::one_line(sentence))).collect()
}
