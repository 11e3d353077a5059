//! Choosing what the new name begins with.

use base::time::Time;
use base::{Error, Result};
use frame::Context;
use project::{MAX_NUMBER, Stamp};

use crate::place::Place;
use crate::scheme::{self, Name, Start};
use crate::used_names::UsedNames;

/// The digits that Spec Kit pads a number to.
pub const USUAL_WIDTH: usize = 3;

/// In `ADR-003-use-postgres`: the prefix `ADR-`, the text `003` and the separator `-`.
pub struct Number {
    pub prefix: String,
    pub text: String,
    pub separator: String,
    /// What is to join the words of the slug, if not what was typed.
    pub joiner: Option<&'static str>,
    must_read_as_number: bool,
}

impl Number {
    /// The whole name.
    pub fn before(&self, slug: &str) -> Result<String> {
        let separator = if slug.is_empty() { "" } else { &self.separator };
        let slug = self.joiner.map_or(slug.to_owned(), |joiner| slug.replace(['-', '_'], joiner));
        let id = format!("{}{}{separator}{slug}", self.prefix, self.text);
        if self.must_read_as_number && matches!(Stamp::of(id.as_bytes()), Some(Stamp::Date(_))) {
            return Err(
                Error::bad(format!("{id} would read as a date")).hint("start the slug with a word")
            );
        }
        Ok(id)
    }
}

/// The next number; `None` in a layout whose features have none. Names that are being renumbered
/// keep their prefixes, and give them as `kept`, so that only names with one of those are followed.
pub fn next(
    place: &Place,
    used: &UsedNames,
    kept: Option<&[&str]>,
    cx: &mut Context,
) -> Result<Option<Number>> {
    let Place { options, project, .. } = *place;
    let last = name_to_follow(place, used, kept, cx);
    let model = last.filter(|_| !place.holds_features() || used.layout.is_further());
    let usual_separator = model.map(|name| name.separator).filter(|text| !text.is_empty());
    let separator = options.separator.or(usual_separator).unwrap_or("-");
    let joiner = model.filter(|_| !place.holds_features()).and_then(|name| used.word_joiner(&name));
    let joiner = joiner.filter(|joiner| options.separator.is_none_or(|typed| typed == *joiner));
    let number = |prefix: &str, text: String| Number {
        prefix: prefix.to_owned(),
        text,
        separator: separator.to_owned(),
        joiner,
        must_read_as_number: false,
    };
    if let Some(ticket) = &options.prefix {
        match Stamp::of(ticket.as_bytes()).and_then(Stamp::number) {
            Some(number) => check_free(used, kept.unwrap_or(&[""]), number)?,
            None => {
                if let Some(name) = used.name_starting_with(ticket) {
                    cx.warn(format!("{ticket} is the prefix of {name} too"));
                }
            }
        }
        return Ok(Some(number("", ticket.clone())));
    }
    let by_time = match options.timestamp {
        Some(asked) => asked,
        None => {
            options.number.is_none()
                && place.holds_features()
                && used.layout.numbered
                && project::numbers_by_timestamp(&project.root)?
        }
    };
    let prefix = last.map_or("", |name| name.prefix);
    let (highest, width) = match last {
        Some(name @ Name { start: Start::Time(time), .. }) if !by_time || name.is_unique() => {
            return Ok(Some(number(prefix, later_time(&name, time))));
        }
        _ if by_time => {
            let mut time = Time::now();
            while used.name_starting_with(&time.compact()).is_some() {
                time = time.next_second();
            }
            return Ok(Some(number("", time.compact())));
        }
        Some(name) if !name.minor.is_empty() && options.number.is_none() => {
            return Ok(Some(number(prefix, name.next_minor())));
        }
        Some(Name { start: Start::Sequence { value, width }, .. }) => (value, width),
        _ => (0, 0),
    };
    let is_asked = options.number.is_some() || options.renumber.is_some();
    if !used.layout.numbered && !is_asked && !used.features_are_numbered() {
        return Ok(None);
    }
    let value = options.number.unwrap_or(highest + 1);
    if value > MAX_NUMBER {
        return Err(Error::bad(format!("no number is left after {MAX_NUMBER}")));
    }
    if options.number.is_some() {
        check_free(used, kept.unwrap_or(&[prefix]), value)?;
    }
    let follows_names = width > 0 && (!prefix.is_empty() || !used.layout.numbered);
    let usual_width = if follows_names { width } else { width.max(USUAL_WIDTH) };
    let set_width = options.width.or(project.settings.width.filter(|_| prefix.is_empty()));
    let width = set_width.map_or(usual_width, |width| width as usize);
    // A ticket's number may happen to look like a date, and is still what was asked for.
    let must_read_as_number = options.number.is_none()
        || Stamp::of(value.to_string().as_bytes()).is_some_and(|stamp| stamp.number().is_some());
    Ok(Some(Number { must_read_as_number, ..number(prefix, format!("{value:0width$}")) }))
}

/// The number that follows `last`, which starts with `time`. A version's date may be used only
/// once, so after `V20240116` on that same day comes `V20240116.1`.
fn later_time(last: &Name, time: &str) -> String {
    let new = scheme::time_after(time, Time::now());
    if last.is_version() && new.as_str() <= time {
        return last.next_minor();
    }
    // A new day starts its own count, in the same form: `.01` after `.07`.
    let mut minor = last.minor.replace(|c: char| c.is_ascii_digit(), "0");
    if minor.pop().is_some() {
        minor.push('1');
    }
    new + &minor
}

/// The name that the new one comes after, and takes its form from.
fn name_to_follow<'u>(
    place: &Place,
    used: &'u UsedNames,
    kept: Option<&[&str]>,
    cx: &mut Context,
) -> Option<Name<'u>> {
    let options = place.options;
    let of_sequence = || used.last_of_sequence(kept.unwrap_or(&[""]));
    let wants_sequence = options.number.is_some() || options.timestamp == Some(false);
    if place.holds_features() {
        let follows_dates = used.layout.is_further() && !wants_sequence;
        return used.last_dated_feature().filter(|_| follows_dates).or_else(of_sequence);
    }
    match used.last_name(kept) {
        Some(Name { start: Start::Time(_), .. }) if wants_sequence => of_sequence(),
        Some(name) => Some(name),
        None => {
            let is_record = |stem: &str| {
                !["readme", "index", "template"]
                    .iter()
                    .any(|word| stem.to_lowercase().contains(word))
            };
            let mut files = used
                .entries
                .iter()
                .filter(|entry| entry.is_file && !entry.in_container && used.is_of_the_kind(entry));
            let is_chosen = wants_sequence
                || kept.is_some()
                || options.prefix.is_some()
                || options.timestamp.is_some();
            if let Some(example) = files.find(|file| !is_chosen && is_record(file.stem())) {
                cx.warn(format!(
                    "no numbering was understood in names such as {}, so this one starts at 1",
                    example.name
                ));
            }
            of_sequence()
        }
    }
}

fn check_free(used: &UsedNames, prefixes: &[&str], number: u32) -> Result<()> {
    used.user_of(prefixes, number).map_or(Ok(()), |name| {
        Err(Error::no(format!("number {number} is taken by {name}"))
            .hint("choose none to get the next"))
    })
}
