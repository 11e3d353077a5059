//! `stale`: a task that was ticked then, and is unchanged, cites something whose words have changed.
//!
//! ```text
//! then   - **FR-002**: Keep rows for a week     - [x] T004 Prune rows (FR-002)
//! now    - **FR-002**: Keep rows for a year     - [x] T004 Prune rows (FR-002)       stale
//! ```

use std::collections::{BTreeMap, HashMap, HashSet};

use base::text::shell_word;
use documents::requirements::{Spec, id, wording};
use documents::tasks::{List, Task};

use super::cited::{Citations, is_skipped};
use crate::finding::{Findings, Rule, excerpt};

impl Citations<'_> {
    /// Adds to the `findings` of the tasks of `feature`, which need not be the current one.
    pub fn stale(
        &self,
        feature: &str,
        specs_then: &[Spec],
        list_then: &List,
        findings: &mut Findings,
    ) {
        if !findings.rules.has(Rule::Stale) {
            return;
        }
        let (then, now) = (self.cited_wordings(specs_then), self.cited_wordings(self.specs));
        // By the index of each task, the task and the ids that it cites and that have changed.
        let mut citing = BTreeMap::<usize, (Task, Vec<&str>)>::new();
        let mut seen = HashSet::new();
        for definition in self.specs.iter().flat_map(Spec::definitions) {
            let key = id::key(&definition.id);
            // A name may be defined in several parts, and a further one changes none of those.
            let has_changed = || then.get(&key).is_some_and(|then| !then.is_subset(&now[&key]));
            if seen.insert(key.clone()) && has_changed() {
                for &task in self.tasks[&key].iter().filter(|task| task.is_done()) {
                    citing.entry(task.index()).or_insert((task, vec![])).1.push(&definition.id);
                }
            }
        }
        if citing.is_empty() {
            return;
        }
        let ticked_then: HashSet<_> =
            list_then.entries().filter(|task| task.is_done()).map(task_wording).collect();
        for (task, ids) in citing.into_values() {
            if !is_skipped(task) && ticked_then.contains(&task_wording(task)) {
                let ids = excerpt(ids.join(", "));
                findings.add(task.line(), Rule::Stale, &ids, || {
                    let (task, feature) = (excerpt(task.name()), shell_word(feature));
                    format!(
                        "task {task} was ticked before the words of {ids} changed; reopen it, or once \
                         it holds, say why with spec-tasks {feature} --done {task} --note TEXT"
                    )
                });
            }
        }
    }

    /// For the key of each definition that a ticked task cites, its wordings in `specs`.
    fn cited_wordings(&self, specs: &[Spec]) -> HashMap<String, HashSet<String>> {
        let mut wordings = HashMap::<_, HashSet<_>>::new();
        for spec in specs {
            for (index, definition) in spec.definitions().iter().enumerate() {
                let key = id::key(&definition.id);
                if self.tasks.get(&key).is_some_and(|tasks| tasks.iter().any(|t| t.is_done())) {
                    wordings.entry(key).or_default().insert(spec.wording(index));
                }
            }
        }
        wordings
    }
}

/// All that a task says, its notes too. Its id is no part of that, since a list may be renumbered.
fn task_wording(task: Task) -> String {
    let (stories, text, details) = (task.stories().concat(), task.text(), task.details());
    wording(format!("{stories} {text}\n{details}").as_bytes())
}
