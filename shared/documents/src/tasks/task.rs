//! One task of a list: where it stands, and its own line.

use std::fmt;
use std::iter::successors;

use super::entry::{Entry, Role};
use super::list::List;
use super::mark::Mark;
use super::title;

impl List<'_> {
    /// The task whose [`Task::index`] is `index`.
    pub fn task(&self, index: usize) -> Task<'_> {
        Task { list: self, index }
    }

    /// The tasks that are counted, in the order of the file.
    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> + Clone {
        self.entries().filter(|task| task.entry().role == Role::Counted)
    }

    /// The tasks, and also the headings and lines whose boxes are counted in their place.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = Task<'_>> + Clone {
        let all = (0..self.entries.len()).map(|index| self.task(index));
        all.filter(|task| task.entry().role != Role::Mention)
    }
}

/// What it returns as a `String` or a `Vec` is read anew on each call.
#[derive(Clone, Copy)]
pub struct Task<'l> {
    pub(super) list: &'l List<'l>,
    index: usize,
}

impl<'l> Task<'l> {
    pub(super) fn entry(self) -> &'l Entry {
        &self.list.entries[self.index]
    }

    /// Its place in the list. Later tasks have higher ones, but not every number is used.
    pub fn index(self) -> usize {
        self.index
    }

    pub fn line(self) -> usize {
        self.entry().line as usize
    }

    pub fn id(self) -> Option<&'l str> {
        let id = self.entry().id;
        (!id.is_empty()).then(|| self.list.texts.get(id))
    }

    pub fn is_done(self) -> bool {
        self.entry().done
    }

    pub fn is_parallel(self) -> bool {
        self.entry().parallel
    }

    /// Whether its box has a star, as in `[ ]*`, or that of a task above it does.
    pub fn is_optional(self) -> bool {
        self.entry().optional
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.list.task(self.entry().parent? as usize))
    }

    /// The entries that stand above it in the file.
    pub fn earlier(self) -> impl DoubleEndedIterator<Item = Self> {
        let earlier = (0..self.index).map(move |index| self.list.task(index));
        earlier.filter(|task| task.entry().role != Role::Mention)
    }

    /// Itself, and then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |task| task.parent())
    }

    /// Its parent, the parent of that, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |task| task.parent())
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let (list, parent) = (self.list, Some(self.index as u32));
        let start =
            list.children.partition_point(|&child| list.entries[child as usize].parent < parent);
        let from = list.children[start..].iter().map(|&child| list.task(child as usize));
        from.take_while(move |child| child.entry().parent == parent)
    }

    /// The children that must be done before it is: all but the optional ones of a required task.
    pub(super) fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is_optional() == self.is_optional())
    }

    /// The task that is handed out for it: itself or, in a checklist, the open task that has it.
    pub fn unit(self) -> Self {
        let mut owners = self.lineage();
        let owner = owners.find(|task| !task.entry().in_checklist);
        owner.filter(|owner| !owner.is_done()).unwrap_or(self)
    }

    pub(super) fn marks(self) -> &'l [Mark] {
        let (marks, owner) = (&self.list.marks, self.index as u32);
        let from = &marks[marks.partition_point(|mark| mark.owner < owner)..];
        &from[..from.partition_point(|mark| mark.owner == owner)]
    }

    pub(super) fn words(self) -> &'l str {
        self.list.texts.get(self.entry().words)
    }

    /// Its line without the box, the id, `[P]` and the stories.
    pub fn text(self) -> String {
        title::text_of(self.words(), self.id().is_some())
    }

    pub fn stories(self) -> Vec<String> {
        title::stories(self.words())
    }
}

/// Tasks are equal if they are the same task of the same list.
impl PartialEq for Task<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.list, other.list)
    }
}

impl Eq for Task<'_> {}

impl fmt::Debug for Task<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.id() {
            Some(id) => f.write_str(id),
            None => write!(f, "@{}", self.line()),
        }
    }
}
