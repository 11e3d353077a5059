//! Two tasks with one id. Every tool goes by this.
//!
//! ```text
//! - [ ] T004 Add x      - [x] T004 Added      a duplicate, under whatever heading it stands
//! - [ ] 2. Add x        - [ ] 2. Add y        only steps, if the count began again at 1
//! ```

use std::collections::HashMap;

use super::list::List;
use super::task::Task;

pub struct Duplicate<'l> {
    pub first: Task<'l>,
    pub again: Task<'l>,
}

impl List<'_> {
    /// Each task whose id an earlier task has, in the order of the file.
    pub fn duplicates(&self) -> Vec<Duplicate<'_>> {
        let (mut duplicates, mut runs) = (vec![], None);
        let same_id = |&a: &u32, &b: &u32| self.id_of(a).eq_ignore_ascii_case(self.id_of(b));
        for same in self.by_id.chunk_by(same_id).filter(|same| same.len() > 1) {
            let runs = runs.get_or_insert_with(|| self.runs());
            for in_run in same.chunk_by(|a, b| runs.get(a) == runs.get(b)) {
                let first = self.task(in_run[0] as usize);
                let others = in_run[1..].iter().map(|&index| self.task(index as usize));
                duplicates.extend(others.map(|again| Duplicate { first, again }));
            }
        }
        duplicates.sort_unstable_by_key(|duplicate| duplicate.again.index());
        duplicates
    }

    /// For the index of each task with a whole number, how many times the list has begun at 1 by
    /// then. A `1` straight after a `1` begins nothing, unless it has another parent.
    fn runs(&self) -> HashMap<u32, usize> {
        let is_whole = |id: &str| id.bytes().all(|byte| byte.is_ascii_digit());
        let (mut runs, mut run, mut previous) = (HashMap::new(), 0, None);
        for task in self.entries().filter(|task| task.id().is_some_and(is_whole)) {
            let this = Some((task.id(), task.parent()));
            run += usize::from(task.id() == Some("1") && previous != this);
            runs.insert(task.index() as u32, run);
            previous = this;
        }
        runs
    }
}
