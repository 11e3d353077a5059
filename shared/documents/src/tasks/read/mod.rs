//! Reading a list, in passes that each take linear time. They know the list, and it knows none of
//! them.
//!
//! 1. `walk` goes over the blocks, asks `shape` whether each holds a task, and keeps an entry for
//!    it under its heading and its parent.
//! 2. `ids` drops what only looks like an id.
//! 3. `settle` looks at all entries together: which only mention a task, and which are done.
//! 4. `steps` gives them their order, which may be that of `waves`.

mod ids;
mod settle;
mod shape;
mod steps;
mod walk;
mod waves;

use base::Result;

use super::list::List;

impl<'a> List<'a> {
    /// Fails only on a list that is past the limits.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut list = walk::read(bytes)?;
        ids::drop_false(&mut list);
        settle::settle(&mut list);
        steps::number(&mut list);
        Ok(list)
    }
}
