//! One task of a list. What it returns as a `String` or a `Vec` is read anew on each call.

use std::borrow::Cow;
use std::fmt;
use std::iter::successors;
use std::ops::Range;

use bstr::ByteSlice;
use markdown::{Lines, Prose};

use super::entry::{Entry, Role};
use super::id_list::Reference;
use super::list::List;
use super::mark::Mark;
use super::{aside, files, id, references, title};

#[derive(Clone, Copy)]
pub struct Task<'l> {
    list: &'l List<'l>,
    index: usize,
}

impl<'l> Task<'l> {
    pub(super) fn new(list: &'l List<'l>, index: usize) -> Self {
        Self { list, index }
    }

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

    /// Its id, or else `@` and its line.
    pub fn name(self) -> String {
        self.id().map_or_else(|| format!("@{}", self.line()), str::to_owned)
    }

    pub fn is_done(self) -> bool {
        self.entry().done
    }

    /// Whether it is open and not optional, so that the list is not finished.
    pub fn is_outstanding(self) -> bool {
        !self.is_done() && !self.is_optional()
    }

    pub fn is_parallel(self) -> bool {
        self.entry().parallel
    }

    /// Whether its box has a star, as in `[ ]*`, or that of a task above it does.
    pub fn is_optional(self) -> bool {
        self.entry().optional
    }

    /// Whether it is optional, or says that it is deferred, skipped or blocked.
    pub fn is_set_aside(self) -> bool {
        self.is_optional() || aside::is_set_aside(self.words(), &self.detail_prose())
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.list.task(self.entry().parent? as usize))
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
    pub(super) fn unit(self) -> Self {
        let mut owners = [self].into_iter().chain(self.ancestors());
        let owner = owners.find(|task| !task.entry().in_checklist);
        owner.filter(|owner| !owner.is_done()).unwrap_or(self)
    }

    pub(super) fn marks(self) -> &'l [Mark] {
        let (marks, owner) = (&self.list.marks, self.index as u32);
        let from = &marks[marks.partition_point(|mark| mark.owner < owner)..];
        &from[..from.partition_point(|mark| mark.owner == owner)]
    }

    fn words(self) -> &'l str {
        self.list.texts.get(self.entry().words)
    }

    /// Its line without the box, the id, `[P]` and the stories.
    pub fn text(self) -> String {
        title::text(self.words())
    }

    pub fn stories(self) -> Vec<String> {
        title::stories(self.words())
    }

    /// The lines below it, from the end of its own, without the tasks among them. A checklist stays.
    fn detail_bytes(self) -> Vec<u8> {
        let List { texts, entries, explained_by, .. } = self.list;
        let holder = explained_by.get(&(self.index as u32)).map_or(self.index, |&at| at as usize);
        let span = entries[holder].details;
        if texts.input[span.range()].trim_ascii().is_empty() {
            return vec![];
        }
        let inside =
            entries[holder + 1..].iter().take_while(|entry| entry.details.start <= span.end);
        let (mut bytes, mut from) = (vec![], span.start as usize);
        for inner in inside.filter(|entry| entry.role != Role::Mention && !entry.in_checklist) {
            let Range { start: line_end, end } = inner.details.range();
            let line_start = texts.input[..line_end].rfind_byte(b'\n').map_or(0, |lf| lf + 1);
            bytes.extend_from_slice(texts.input.get(from..line_start).unwrap_or_default());
            from = from.max(end);
        }
        bytes.extend_from_slice(texts.input.get(from..span.end as usize).unwrap_or_default());
        bytes.truncate(bytes.trim_ascii_end().len());
        bytes
    }

    /// The lines below it that belong to it, without the indentation that they share.
    pub fn details(self) -> String {
        let bytes = self.detail_bytes();
        let lines = || Lines::new(&bytes).skip_while(|line| line.is_blank());
        let indent = |text: &[u8]| text.len() - text.trim_ascii_start().len();
        let filled = lines().filter(|line| !line.is_blank());
        let shared = filled.map(|line| indent(line.text)).min().unwrap_or(0);
        let mut details = String::new();
        for line in lines() {
            details.push_str(
                &line.text.get(shared..).unwrap_or_default().trim_ascii_end().to_str_lossy(),
            );
            details.push('\n');
        }
        details.pop();
        details
    }

    /// The details without code fences and comments, each line after a line feed.
    fn detail_prose(self) -> String {
        let (bytes, mut prose) = (self.detail_bytes(), String::new());
        if !bytes.is_empty() {
            for line in Prose::new(&bytes).skip(1) {
                prose.extend(["\n", &title::with_plain_spaces(line.text.to_str_lossy())]);
            }
        }
        prose
    }

    /// Its words and the prose of its details.
    fn prose(self) -> Cow<'l, str> {
        match self.detail_prose() {
            details if details.is_empty() => self.words().into(),
            details => (self.words().to_owned() + &details).into(),
        }
    }

    /// The files that it names, each once.
    pub fn files(self) -> Vec<String> {
        files::named_in(&self.prose())
    }

    /// The requirements that it cites, such as `1.2` or `FR-004`.
    pub fn requirements(self) -> Vec<String> {
        super::citations::requirements(&self.prose())
    }

    /// The ids of the tasks that it says it depends on, whether or not there are such tasks.
    pub fn depends_on(self) -> Vec<String> {
        let is_known = |id: &str| self.resolve(id).is_some();
        let is_meant = |reference: &Reference| reference.is_certain || is_known(&reference.id);
        let references = references::dependencies(&self.prose()).into_iter().filter(is_meant);
        references.map(|reference| reference.id).collect()
    }

    /// The task that this one means by `id`. Of several, that is the nearest before it. `T3` means
    /// `T003` where ids are written so.
    pub fn resolve(self, id: &str) -> Option<Self> {
        let mut same = self.list.indices_with_id(id);
        if same.is_empty() {
            let (written, own) = (id::Counter::of(id)?, id::Counter::of(self.id()?)?);
            let letters = |stem: &str| stem.trim_end_matches('-').to_ascii_uppercase();
            if letters(written.stem) == letters(own.stem) {
                same = self.list.indices_with_id(&own.with(written.number));
            }
        }
        let before = same.partition_point(|&index| (index as usize) < self.index);
        Some(self.list.task(*same.get(before.saturating_sub(1))? as usize))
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
        f.write_str(&self.name())
    }
}
