//! Choosing what the new name begins with.

use base::time::Time;
use base::{Error, Result};
use frame::Context;
use project::{MAX_NUMBER, Project, Stamp};

use crate::args::Options;
use crate::scheme;
use crate::used_names::{Scheme, UsedNames};

/// The digits that Spec Kit pads a number to.
pub const USUAL_WIDTH: usize = 3;

/// In `ADR-003-use-postgres`: the prefix `ADR-`, the text `003` and the separator `-`.
pub struct Number {
    prefix: String,
    pub text: String,
    pub separator: String,
    must_read_as_number: bool,
}

impl Number {
    /// The whole name.
    pub fn before(&self, slug: &str) -> Result<String> {
        let separator = if slug.is_empty() { "" } else { &self.separator };
        let id = format!("{}{}{separator}{slug}", self.prefix, self.text);
        if self.must_read_as_number && matches!(Stamp::of(id.as_bytes()), Some(Stamp::Date(_))) {
            return Err(
                Error::bad(format!("{id} would read as a date")).hint("start the slug with a word")
            );
        }
        Ok(id)
    }
}

/// The next number; `None` in a layout whose features have none.
pub fn next(
    options: &Options,
    project: &Project,
    used: &UsedNames,
    cx: &mut Context,
) -> Result<Option<Number>> {
    let (scheme, usual_separator) = scheme(options, used, cx);
    let separator = options.separator.or(usual_separator).unwrap_or("-").to_owned();
    let other = |text: String| {
        Some(Number {
            prefix: String::new(),
            text,
            separator: separator.clone(),
            must_read_as_number: false,
        })
    };
    if let Some(ticket) = &options.prefix {
        match Stamp::of(ticket.as_bytes()).and_then(Stamp::number) {
            Some(number) => check_free(used, "", number)?,
            None => {
                if let Some(name) = used.name_starting_with(ticket) {
                    cx.warn(format!("{ticket} is the prefix of {name} too"));
                }
            }
        }
        return Ok(other(ticket.clone()));
    }
    let is_feature = options.extensions.is_empty() && project.is_own_specs();
    let by_time = match options.timestamp {
        Some(asked) => asked,
        None => {
            options.number.is_none()
                && is_feature
                && used.layout.numbered
                && project.numbers_by_timestamp()?
        }
    };
    let (prefix, highest, width) = match scheme {
        Scheme::Time { latest } if !by_time || scheme::has_time_of_day(latest) => {
            return Ok(other(scheme::time_after(latest, Time::now())));
        }
        Scheme::Sequence { prefix, highest, width } if !by_time => (prefix, highest, width),
        _ => {
            let mut time = Time::now();
            while used.name_starting_with(&time.compact()).is_some() {
                time = time.next_second();
            }
            return Ok(other(time.compact()));
        }
    };
    let is_asked = options.number.is_some() || options.renumber.is_some();
    if !used.layout.numbered && !is_asked && !used.features_are_numbered() {
        return Ok(None);
    }
    let number = options.number.unwrap_or(highest + 1);
    if number > MAX_NUMBER {
        return Err(Error::bad(format!("no number is left after {MAX_NUMBER}")));
    }
    options.number.map_or(Ok(()), |number| check_free(used, prefix, number))?;
    let follows_names = width > 0 && (!prefix.is_empty() || !used.layout.numbered);
    let usual_width = if follows_names { width } else { width.max(USUAL_WIDTH) };
    let set_width = options.width.or(project.settings.width.filter(|_| prefix.is_empty()));
    let width = set_width.map_or(usual_width, |width| width as usize);
    Ok(Some(Number {
        prefix: prefix.to_owned(),
        text: format!("{number:0width$}"),
        separator,
        // A ticket's number may happen to look like a date, and is still what was asked for.
        must_read_as_number: options.number.is_none()
            || Stamp::of(number.to_string().as_bytes())
                .is_some_and(|stamp| stamp.number().is_some()),
    }))
}

/// How the names here begin, and what follows that beginning if new names are to follow suit.
fn scheme<'c>(
    options: &Options,
    used: &'c UsedNames,
    cx: &mut Context,
) -> (Scheme<'c>, Option<&'c str>) {
    let plain = || (used.sequence("").0, None);
    if options.extensions.is_empty() {
        return plain();
    }
    let wants_sequence = options.number.is_some() || options.timestamp == Some(false);
    match used.scheme_of_files() {
        Some((Scheme::Time { .. }, _)) if wants_sequence => plain(),
        Some(found) => found,
        None => {
            let is_record = |stem: &str| {
                !["readme", "index", "template"]
                    .iter()
                    .any(|word| stem.to_lowercase().contains(word))
            };
            let files = used
                .entries
                .iter()
                .filter(|entry| entry.is_file && !entry.in_container && used.is_of_the_kind(entry));
            let is_chosen =
                wants_sequence || options.prefix.is_some() || options.timestamp.is_some();
            if let Some(example) = files
                .filter(|file| !is_chosen && is_record(file.stem()))
                .map(|file| &file.name)
                .min()
            {
                cx.warn(format!("no numbering was understood in names such as {example}, so this one starts at 1"));
            }
            plain()
        }
    }
}

fn check_free(used: &UsedNames, prefix: &str, number: u32) -> Result<()> {
    used.user_of(prefix, number).map_or(Ok(()), |name| {
        Err(Error::no(format!("number {number} is taken by {name}"))
            .hint("choose none to get the next"))
    })
}
