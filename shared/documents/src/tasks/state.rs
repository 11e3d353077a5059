//! How a task stands, and why. Nothing else looks at a field, a tag or a remark for this.
//!
//! ```text
//! - [ ] T004 Call the bank          Blocked, for "no API key yet"
//!   - _Blocked: no API key yet_
//! - [ ] T005 [manual] Try it        Manual
//! - [ ] T006 Print (postponed)      Deferred, as is every open task under `## Later (deferred)`
//! - [x] T007 Add a cache            Skipped, as is a ticked task that is all struck through
//!   - _Skipped: fast enough_
//! ```

use super::entry::State;
use super::field::FieldName;
use super::list::List;
use super::remark;
use super::task::Task;

const STRIKE: &str = "~~";
const STRUCK: &str = "struck through";

impl Task<'_> {
    pub fn state(self) -> State {
        *self.entry().state.get_or_init(|| self.read_state().0)
    }

    /// The words that its state goes by, unless it is simply open or done.
    pub fn reason(self) -> Option<String> {
        self.state().name().and_then(|_| self.read_state().1)
    }

    /// Whether nothing is left to do: it is ticked, or it is part of a task that was skipped.
    pub fn is_closed(self) -> bool {
        self.is_done()
            || self.ancestors().any(|above| above.is_done() && above.state() == State::Skipped)
    }

    /// Whether it keeps the list from being finished.
    pub fn is_outstanding(self) -> bool {
        !self.is_optional() && !self.is_closed()
    }

    /// Whether it, or a task that it is part of, holds up only the tasks that name it.
    pub fn is_set_aside(self) -> bool {
        self.is_optional()
            || self.lineage().any(|task| matches!(task.state(), State::Blocked | State::Deferred))
    }

    /// Whether it, or a task that it is part of, needs a person.
    pub fn needs_person(self) -> bool {
        self.lineage().any(|task| task.state() == State::Manual)
    }

    fn read_state(self) -> (State, Option<String>) {
        let details = self.own_details();
        let field = |name| {
            let mut values = details.fields.iter().filter(|field| field.name == name);
            values.find(|field| !remark::is_denial(&field.value)).map(|field| field.value.clone())
        };
        let words = self.words().trim();
        if self.is_done() {
            let is_struck =
                words.contains(STRIKE) && (is_all_struck(words) || is_all_struck(&self.text()));
            return match field(FieldName::Skipped).or_else(|| is_struck.then(|| STRUCK.into())) {
                None => (State::Done, None),
                reason => (State::Skipped, reason),
            };
        }
        let text = self.text();
        if let Some(reason) = field(FieldName::Blocked) {
            return (State::Blocked, Some(reason));
        }
        if let Some(tag) = remark::manual_tag(&text) {
            return (State::Manual, Some(tag.into()));
        }
        let own_remark = || {
            let is_struck = words.starts_with(STRIKE) || text.starts_with(STRIKE);
            (remark::in_text(&text).or(is_struck.then_some(STRUCK)).map(str::to_owned))
                .or_else(|| details.outer_lines().find_map(remark::in_detail))
                .or_else(|| {
                    Some(format!("{}: {}", FieldName::Skipped.as_str(), field(FieldName::Skipped)?))
                })
                .or_else(|| self.blocked_box()?.reason())
        };
        let own_remark = if self.is_optional() { None } else { own_remark() };
        match own_remark.or_else(|| self.heading_remark().map(str::to_owned)) {
            None => (State::Open, None),
            reason => (State::Deferred, reason),
        }
    }

    /// A blocked box of its checklist, without which it cannot be done.
    fn blocked_box(self) -> Option<Self> {
        self.parts().find(|part| part.entry().in_checklist && part.state() == State::Blocked)
    }

    pub(super) fn heading_remark(&self) -> Option<&str> {
        // A checklist goes with its task.
        let section = Some(self.entry().section as usize).filter(|_| !self.entry().in_checklist)?;
        self.list
            .sections_around(section)
            .find_map(|section| self.list.remarks()[section].as_deref())
    }
}

impl List<'_> {
    /// Whether it has tasks and no conflict, and no task is outstanding.
    pub fn is_finished(&self) -> bool {
        self.conflict.is_none()
            && self.tasks().next().is_some()
            && !self.tasks().any(Task::is_outstanding)
    }

    fn remarks(&self) -> &[Option<Box<str>>] {
        self.remarks.get_or_init(|| {
            let titles = self.sections.iter().map(|section| self.texts.get(section.title));
            let remark = |title| remark::in_text(title).or(is_all_struck(title).then_some(STRUCK));
            titles.map(|title| remark(title).map(Box::from)).collect()
        })
    }
}

fn is_all_struck(text: &str) -> bool {
    let inside = text.strip_prefix(STRIKE).and_then(|text| text.strip_suffix(STRIKE));
    inside.is_some_and(|inside| !inside.contains(STRIKE))
}
