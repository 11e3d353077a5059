//! One task with all that a worker needs to read first: its details, and what it cites.

use std::path::Path;

use shared::requirements::Spec;
use shared::tasks::Task;
use shared::{Context, Record, Result, input, key};

use crate::report;

pub struct Shown<'a> {
    task: Task<'a>,
    holder: Option<&'a str>,
    details: String,
    context: String,
}

impl<'a> Shown<'a> {
    /// `spec` is the document that the task may cite. It need not exist.
    pub fn new(
        task: Task<'a>,
        holder: Option<&'a str>,
        spec: Option<&Path>,
        cx: &mut Context,
    ) -> Self {
        let context = spec.map(|spec| cited_text(task, spec, cx)).transpose();
        // The task can still be done, so a specification that cannot be read only draws a warning.
        let context = context.inspect_err(|error| cx.warn(error.to_string()));
        Self {
            task,
            holder,
            details: task.details(),
            context: context.ok().flatten().unwrap_or_default(),
        }
    }

    pub fn record(self) -> Record {
        let mut row = report::item(self.task);
        let holder = self.holder.unwrap_or_default().to_owned();
        for (key, text) in
            [(key::CLAIMED_BY, holder), (key::DETAILS, self.details), (key::CONTEXT, self.context)]
        {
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
            ("Part of", self.task.parent().map(report::line).unwrap_or_default()),
            ("Files", self.task.files().join(", ")),
            ("Claimed by", self.holder.unwrap_or_default().to_owned()),
        ] {
            if !value.is_empty() {
                text += &format!("{label}: {value}\n");
            }
        }
        if !self.context.is_empty() {
            text += &format!("\n{}\n", self.context.trim_end());
        }
        text
    }
}

/// The stories and requirements that `task` cites or, if there are none, the nearest task above it.
fn cited_text(task: Task, spec: &Path, cx: &mut Context) -> Result<String> {
    let mut citations = [task]
        .into_iter()
        .chain(task.ancestors())
        .map(|task| [task.stories(), task.requirements()].concat());
    let Some(cited) = citations.find(|cited| !cited.is_empty()) else { return Ok(String::new()) };
    let bytes = input::try_read_text(spec)?.unwrap_or_default();
    cx.warn_of_encoding(&bytes, spec);
    Ok(Spec::parse(&bytes).map_err(|error| error.at(spec.display()))?.context(cited))
}
