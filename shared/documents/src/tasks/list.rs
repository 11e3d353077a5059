//! What is kept of a task list that has been read.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::iter::successors;

use bstr::ByteSlice;

use super::entry::{Entry, Section, Texts};
use super::id;
use super::mark::Mark;

/// The most warnings that one list gives.
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct List<'a> {
    pub(super) texts: Texts<'a>,
    /// In the order of the file.
    pub(super) entries: Vec<Entry>,
    pub(super) sections: Vec<Section>,
    /// In the order of their owners.
    pub(super) marks: Vec<Mark>,
    /// The tasks that have an id, in the order of their ids and then of the file.
    pub(super) by_id: Vec<u32>,
    /// The tasks that have a parent, in the order of their parents and then of the file.
    pub(super) children: Vec<u32>,
    /// For a task that has no details, a heading elsewhere with its id, whose details stand in.
    pub(super) explained_by: BTreeMap<u32, u32>,
    pub(super) conflict: Option<usize>,
    pub(super) warnings: Vec<String>,
    // The rest is worked out when it is first asked for.
    /// By the index of each section, its label if it is a phase.
    pub(super) labels: OnceCell<Vec<Option<Box<str>>>>,
    /// The sections that are phases, by label.
    pub(super) by_label: OnceCell<BTreeMap<Box<str>, Vec<u32>>>,
    /// By the index of each section, the remark that sets it aside.
    pub(super) remarks: OnceCell<Vec<Option<Box<str>>>>,
    /// By the index of each task that has no id of its own, its `REF`.
    pub(super) refs: OnceCell<BTreeMap<u32, Ref>>,
}

/// A name for a task, made from its text.
#[derive(Clone, Copy)]
pub(super) struct Ref {
    pub letters: [u8; 12],
    /// How many of the letters tell it from all others in the list.
    pub length: u8,
}

impl List<'_> {
    /// The line of git's first conflict marker. The tasks of both sides are in the list.
    pub fn conflict(&self) -> Option<usize> {
        self.conflict
    }

    /// Where the list may not mean what it was read as. Each starts with a line number.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Adds a warning, whose text is made only if it will be kept.
    pub(super) fn warn(&mut self, warning: impl FnOnce(&Self) -> String) {
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(warning(self)),
            MOST_WARNINGS => self.warnings.push("further warnings are left out".into()),
            _ => {}
        }
    }

    pub(super) fn indices_with_id(&self, id: &str) -> &[u32] {
        let order = |&index: &u32| id::compare(self.id_of(index), id.as_bytes());
        let from = &self.by_id[self.by_id.partition_point(|index| order(index).is_lt())..];
        &from[..from.partition_point(|index| order(index).is_eq())]
    }

    pub(super) fn id_of(&self, index: u32) -> &[u8] {
        self.texts.bytes(self.entries[index as usize].id)
    }

    /// The offset at which the line that has `offset` starts.
    pub(super) fn line_start(&self, offset: usize) -> usize {
        let input = self.texts.input;
        input[..offset].rfind_byte(b'\n').map_or(base::encoding::bom_len(input), |lf| lf + 1)
    }

    /// A section and those that hold it, from the innermost, without the document itself.
    pub(super) fn sections_around(&self, section: usize) -> impl Iterator<Item = usize> {
        let outer = |&section: &usize| Some(self.sections[section].outer as usize);
        successors(Some(section), outer).take_while(|&section| section > 0)
    }
}
