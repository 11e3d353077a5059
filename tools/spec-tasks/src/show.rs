//! One task with all that a worker needs to read first: its details, and what it cites.

use std::path::Path;

use base::{Record, Result};
use documents::requirements::{Spec, possible_names};
use documents::tasks::Task;
use frame::{Context, input, key};
use project::{Feature, Part, Project, Role, read_parts};

use crate::report;

pub struct Shown<'a> {
    task: Task<'a>,
    holder: Option<&'a str>,
    details: String,
    context: String,
}

impl<'a> Shown<'a> {
    pub fn new(
        task: Task<'a>,
        holder: Option<&'a str>,
        project: &Project,
        feature: Option<&Feature>,
        cx: &mut Context,
    ) -> Self {
        let context = feature.map(|feature| cited_text(task, project, feature, cx)).transpose();
        // The task can still be done, so a specification that cannot be read only draws a warning.
        let context = context.inspect_err(|error| cx.warn(error.to_string()));
        Self {
            task,
            holder,
            details: task.details(),
            context: context.ok().flatten().unwrap_or_default(),
        }
    }

    /// The nearest tasks above it that are blocked, deferred or for a person.
    pub fn blocked_before(&self) -> impl Iterator<Item = Task<'a>> + use<'a> {
        const MOST: usize = 20;
        let nearest: Vec<_> =
            self.task.earlier().rev().filter(report::is_blocked).take(MOST).collect();
        nearest.into_iter().rev()
    }

    pub fn record(self) -> Record {
        let mut row = report::item(self.task);
        for (key, text) in [
            (key::PHASE, self.task.phase().unwrap_or_default()),
            (key::GOAL, self.task.goal().unwrap_or_default()),
            (key::CLAIMED_BY, self.holder.unwrap_or_default().to_owned()),
            (key::DETAILS, self.details),
            (key::CONTEXT, self.context),
        ] {
            if !text.is_empty() {
                row.insert(key.into(), text.into());
            }
        }
        row
    }

    pub fn text(&self) -> String {
        let mut text = report::line(self.task) + "\n";
        text.extend(self.details.lines().map(|line| format!("  {line}\n")));
        text += &format!("\nLine: {}\n", self.task.line());
        for (label, value) in [
            ("State", report::state(self.task).unwrap_or_default()),
            ("Phase", self.task.phase().unwrap_or_default()),
            ("Goal of the phase", self.task.goal().unwrap_or_default()),
            ("Part of", self.task.parent().map(report::line).unwrap_or_default()),
            ("Files", self.task.files().join(", ")),
            ("Claimed by", self.holder.unwrap_or_default().to_owned()),
        ] {
            if !value.is_empty() {
                text += &format!("{label}: {value}\n");
            }
        }
        text += &report::section(
            "For information, still open before it",
            &report::lines(self.blocked_before()),
        );
        if !self.context.is_empty() {
            text += &format!("\n{}\n", self.context.trim_end());
        }
        text
    }
}

/// The stories and requirements that `task` cites or, if there are none, the nearest task above it.
fn cited_text(
    task: Task,
    project: &Project,
    feature: &Feature,
    cx: &mut Context,
) -> Result<String> {
    let Some(spec) = &project.document(feature, Role::Spec) else { return Ok(String::new()) };
    let parts = read_parts(project, feature)?;
    for task in [task].into_iter().chain(task.ancestors()) {
        let ids = [task.stories(), task.requirements()].concat();
        let mut sections = vec![];
        if !ids.is_empty() {
            let bytes = input::try_read_text(spec)?.unwrap_or_default();
            sections.push(parse(&bytes, spec, cx)?.context(&ids));
        }
        let text = task.text() + "\n" + &task.details();
        for Part { path, bytes } in &parts {
            let part = parse(bytes, path, cx)?;
            let is_name = |name: &&str| {
                part.position(name).is_some_and(|index| part.definitions()[index].is_named())
            };
            let names = possible_names(&text).filter(is_name);
            sections.push(part.context(names.chain(ids.iter().map(String::as_str))));
        }
        sections.retain(|section| !section.is_empty());
        if !ids.is_empty() || !sections.is_empty() {
            return Ok(sections.join("\n\n"));
        }
    }
    Ok(String::new())
}

fn parse<'a>(bytes: &'a [u8], path: &Path, cx: &mut Context) -> Result<Spec<'a>> {
    cx.warn_of_encoding(bytes, path);
    Spec::parse(bytes).map_err(|error| error.at(path.display()))
}
