//! The replies about one task list: its progress, or one of its tasks.

use base::{Record, Result, record, text};
use documents::tasks::{List, Schedule, Scope, Task, schedule};
use frame::{Context, Reply, key};

use crate::args::Options;
use crate::claims::{self, Claim, Taking};
use crate::report::{self, Counts};
use crate::show::Shown;
use crate::source::Source;

const CLAIMS: &str = "CLAIMS";
const TASK: &str = "TASK";

pub struct View<'a> {
    pub project: &'a project::Project,
    pub options: &'a Options,
    pub source: &'a Source,
    pub list: &'a List<'a>,
    pub scope: &'a Scope,
}

impl<'a> View<'a> {
    fn tasks(&self) -> impl Iterator<Item = Task<'a>> {
        self.list.tasks().filter(|&task| self.scope.contains(task))
    }

    /// A reply with `own` keys between the counts and the feature's.
    fn reply(&self, counts: Counts, own: Record) -> Reply {
        let mut keys = counts.after(Record::new());
        keys.extend(own.into_iter().chain(self.source.context.clone()));
        Reply::new(keys)
            .check(!self.options.require_done || counts.is_complete(), || counts.failure_reason())
    }

    /// The counts, the phases and what may start, followed by `more` keys.
    pub fn progress(&self, claims: &[Claim], more: Record, cx: &Context) -> Result<Reply> {
        let (counts, phases) = (Counts::of(self.tasks()), report::phases(self.list, self.scope));
        // Scheduling is most of the work on a long list, and a count needs none of it.
        let is_wanted = cx.wants_text() || cx.wants_key(report::NEXT) || cx.wants_key(key::WAITING);
        let Schedule { next, waiting } = if is_wanted {
            schedule(self.list, self.scope, &claims::taken(claims))
        } else {
            Schedule { next: vec![], waiting: vec![] }
        };
        let mut keys = record! { report::PHASES => (), report::NEXT => () };
        if !waiting.is_empty() {
            keys.insert(key::WAITING.into(), waiting.clone().into());
        }
        keys.extend(more);
        let mut reply = self.reply(counts, keys);
        if cx.wants_text() {
            let name = &self.source.name;
            let progress = if self.options.list {
                report::progress(name, counts, phases, "Tasks", self.tasks())
            } else {
                report::progress(name, counts, phases, "Next", next.into_iter())
            };
            let (claims, waiting) = (claims::table(claims), indented(&waiting));
            return Ok(reply.with_text(cx, || {
                progress + &section("Claims", &claims) + &section("Waiting", &waiting)
            }));
        }
        let phases =
            phases.into_iter().map(|(name, counts)| counts.after(record! { key::NAME => name }));
        let next = next.into_iter().filter(|_| cx.wants_key(report::NEXT));
        reply = reply
            .with_rows(report::PHASES, phases.collect())
            .with_rows(report::NEXT, next.map(report::item).collect());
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
        self.one_task(task, claims::holders(claims).remove(&task.index()), None, cx)
    }

    /// The reply to `--claim`.
    pub fn claimed(&self, taking: Taking, agent: &str, cx: &mut Context) -> Reply {
        match taking {
            Taking::Got { task, from } => self.one_task(task, Some(agent), from, cx),
            Taking::Waiting(waiting) => self.nothing_ready(waiting, cx),
        }
    }

    fn one_task(
        &self,
        task: Task,
        holder: Option<&str>,
        taken_from: Option<String>,
        cx: &mut Context,
    ) -> Reply {
        let shown = Shown::new(task, holder, self.project, self.source.feature.as_ref(), cx);
        let text = cx.wants_text().then(|| match &taken_from {
            Some(agent) => {
                format!("Taken over from {agent}, who may have begun it.\n\n{}", shown.text())
            }
            None => shown.text(),
        });
        let mut keys = record! { TASK => shown.record() };
        keys.extend(taken_from.map(|agent| (key::TAKEN_FROM.into(), agent.into())));
        self.reply(Counts::of(self.tasks()), keys).with_text(cx, || text.unwrap_or_default())
    }

    fn nothing_ready(&self, waiting: Vec<String>, cx: &Context) -> Reply {
        let reason = match &waiting[..] {
            [] => "no task is open".to_owned(),
            [only] => format!("no task is ready: {only}"),
            [first, rest @ ..] => {
                format!("no task is ready: {first} WAITING has {} more.", rest.len())
            }
        };
        // `-r TASK.ID` has nothing to print. As an error it would hide the reason, and undo any tick.
        let wanted = cx.wanted_keys();
        let is_part_of_task =
            |key: &String| key.split_once('.').is_some_and(|(start, _)| start == TASK);
        let reply = if wanted == [TASK] || wanted.iter().any(is_part_of_task) {
            Reply::document(vec![])
        } else {
            let text = section("Waiting", &indented(&waiting));
            self.reply(Counts::of(self.tasks()), record! { TASK => (), key::WAITING => waiting })
                .with_text(cx, || text.trim_start().to_owned())
        };
        reply.check(false, || reason)
    }
}

fn indented(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("  {}\n", text::one_line(sentence))).collect()
}

/// `lines` under a caption, or nothing if there are none.
fn section(caption: &str, lines: &str) -> String {
    if lines.is_empty() { String::new() } else { format!("\n{caption}:\n{lines}") }
}
