//! What can be told only from all entries together.
//!
//! ```text
//! - [ ] T001 Parse          counted
//! ### T002 Draw             a group: its two boxes are counted in its place
//! - [x] It zooms            counted, and the checklist of T002
//! - [ ] It pans             the same; it keeps T002 open
//! | T001 | Done |           a mention: its mark goes to T001, which still has an open one
//! ```

use bstr::ByteSlice;

use crate::tasks::entry::MAX_NESTING;
use crate::tasks::entry::{Role, Shape};
use crate::tasks::field::FieldName;
use crate::tasks::id;
use crate::tasks::list::List;

/// What stands under an entry, at any depth.
#[derive(Clone, Copy, Default)]
struct Below {
    has_box: bool,
    has_open_box: bool,
    has_id: bool,
}

/// What the marks of an entry say.
#[derive(Clone, Copy, Default)]
struct Verdict {
    says_done: bool,
    says_open: bool,
}

pub fn settle(list: &mut List) {
    let mentions = find_mentions(list);
    merge_mentions(list, &mentions);
    nest(list, &mentions);
    let below = look_below(list);
    decide_states(list, &below);
    find_checklists_and_parents(list, &below);
    let duplicates = list.duplicates().into_iter();
    let duplicates: Vec<_> =
        duplicates.map(|pair| (pair.first.index(), pair.again.index())).collect();
    for (first, again) in duplicates {
        list.warn(|list| {
            let (first, again) = (list.task(first), list.task(again));
            format!(
                "line {}: {} is also the id of line {}",
                again.line(),
                again.id().unwrap_or_default(),
                first.line()
            )
        });
    }
}

/// An entry that only speaks of a task.
struct Mention {
    entry: u32,
    task: u32,
}

/// The task that `entry` mentions, if it is among `mentions`, which are in order.
fn mentioned_by(mentions: &[Mention], entry: u32) -> Option<u32> {
    let at = mentions.binary_search_by_key(&entry, |mention| mention.entry).ok()?;
    Some(mentions[at].task)
}

/// Sets apart the entries that repeat the id of a task, and leaves the others in `list.by_id`.
fn find_mentions(list: &mut List) -> Vec<Mention> {
    let entries = &list.entries;
    let mut by_id: Vec<u32> = (0..entries.len() as u32).collect();
    by_id.retain(|&index| !entries[index as usize].id.is_empty());
    by_id.sort_unstable_by(|&a, &b| id::compare(list.id_of(a), list.id_of(b)).then(a.cmp(&b)));

    let (mut mentions, mut unknown) = (vec![], vec![]);
    for same in by_id.chunk_by(|&a, &b| list.id_of(a).eq_ignore_ascii_case(list.id_of(b))) {
        let rank = |&index: &u32| (entries[index as usize].shape, !entries[index as usize].has_box);
        let task = same.iter().copied().min_by_key(rank).expect("a chunk is not empty");
        let best = &entries[task as usize];
        if best.shape == Shape::Sentence {
            unknown.push(task);
        }
        for &index in same {
            let entry = &entries[index as usize];
            // Two boxes or two headings with one id are two tasks.
            let is_duplicate =
                entry.shape == best.shape && (entry.shape == Shape::Heading || entry.has_box);
            // Numbers start again under each heading, so `Task 1` need not be the box `1.` elsewhere.
            let is_restarted_number =
                list.id_of(index).iter().all(u8::is_ascii_digit) && best.parent != Some(index);
            if entry.shape == Shape::Sentence
                || index != task && !is_duplicate && !is_restarted_number
            {
                mentions.push(Mention { entry: index, task });
            }
        }
    }
    mentions.sort_unstable_by_key(|mention| mention.entry);
    mentions.iter().for_each(|mention| list.entries[mention.entry as usize].role = Role::Mention);
    by_id.retain(|&index| list.entries[index as usize].role != Role::Mention);
    list.by_id = by_id;
    unknown.sort_unstable();
    for index in unknown {
        list.warn(|list| {
            let (line, id) = (list.task(index as usize).line(), list.id_of(index).as_bstr());
            format!("line {line}: {id} has no box and reads as a sentence, so it is not counted")
        });
    }
    mentions
}

/// Gives each task the marks of its mentions, and the details of a heading that explains it.
fn merge_mentions(list: &mut List, mentions: &[Mention]) {
    let entries = &mut list.entries;
    list.marks.retain_mut(|mark| {
        let Some(task) = mentioned_by(mentions, mark.owner) else { return true };
        // The tick in `- ✅ T001 has a test` is not about the work.
        let is_decorative_tick =
            entries[mark.owner as usize].shape == Shape::Line && mark.done && !mark.is_box();
        mark.owner = task;
        !is_decorative_tick
    });
    list.marks.sort_unstable_by_key(|mark| (mark.owner, mark.line, mark.offset));
    for mention in mentions {
        if entries[mention.entry as usize].shape == Shape::Heading {
            list.explained_by.entry(mention.task).or_insert(mention.entry);
        }
    }
    list.explained_by.retain(|&task, _| {
        list.texts.bytes(entries[task as usize].details).trim_ascii().is_empty()
    });
}

/// Gives each entry its final parent: the task that its number lies below, or else the one that it
/// stands under.
fn nest(list: &mut List, mentions: &[Mention]) {
    // The latest id, after the ids that it lies below.
    let mut outline: Vec<u32> = vec![];
    let mut depths = vec![0_u8; list.entries.len()];
    for index in 0..list.entries.len() as u32 {
        let entry = &list.entries[index as usize];
        let mut parent = entry.parent;
        if let Some(above) = parent
            && let Some(task) = mentioned_by(mentions, above)
        {
            // The boxes below a heading that explains a task are the task's.
            let is_adopted = task < index && entry.id.is_empty();
            parent = if is_adopted { Some(task) } else { list.entries[above as usize].parent };
        }
        if !entry.id.is_empty() && entry.role != Role::Mention {
            let id = list.id_of(index);
            while outline.pop_if(|outer| !id::is_below(id, list.id_of(*outer))).is_some() {}
            parent = outline.last().copied().or(parent);
            outline.push(index);
        }
        if let Some(above) = parent {
            if usize::from(depths[above as usize]) == MAX_NESTING {
                parent = list.entries[above as usize].parent;
            }
            let parent = parent.expect("an entry that deep has a parent") as usize;
            depths[index as usize] = depths[parent] + 1;
            list.entries[index as usize].optional |= list.entries[parent].optional;
        }
        list.entries[index as usize].parent = parent;
    }
}

fn verdicts(list: &List) -> Vec<Verdict> {
    let mut verdicts = vec![Verdict::default(); list.entries.len()];
    for mark in &list.marks {
        let verdict = &mut verdicts[mark.owner as usize];
        verdict.says_done |= mark.done;
        verdict.says_open |= !mark.done;
    }
    verdicts
}

fn look_below(list: &List) -> Vec<Below> {
    let verdicts = verdicts(list);
    let mut below = vec![Below::default(); list.entries.len()];
    for (index, entry) in list.entries.iter().enumerate().rev() {
        let Some(parent) = entry.parent.filter(|_| entry.role != Role::Mention) else { continue };
        let (inner, is_box) = (below[index], entry.shape == Shape::Box);
        let is_open_box = is_box && verdicts[index].says_open && !entry.optional;
        let outer = &mut below[parent as usize];
        outer.has_box |= inner.has_box || is_box;
        outer.has_open_box |= inner.has_open_box || is_open_box;
        outer.has_id |= inner.has_id || !entry.id.is_empty();
    }
    below
}

/// A task is done when something says so and nothing says otherwise.
fn decide_states(list: &mut List, below: &[Below]) {
    for (index, Verdict { says_done, says_open }) in verdicts(list).into_iter().enumerate() {
        let (entry, below) = (&mut list.entries[index], below[index]);
        if entry.role == Role::Mention {
            continue;
        }
        let has_boxes = below.has_box && entry.is_marked_from_below();
        // Its boxes stand for it, unless that would hide that it is still open.
        if has_boxes && (below.has_open_box || !says_open) {
            entry.role = Role::Group;
            entry.done = !below.has_open_box;
            // One that was skipped leaves its boxes as they were.
            let is_skipped = says_done
                && !says_open
                && list.task(index).fields().iter().any(|field| field.name == FieldName::Skipped);
            list.entries[index].done |= is_skipped;
            continue;
        }
        entry.done = says_done && !says_open;
        if says_open && (says_done || has_boxes) {
            list.warn(|list| {
                let task = list.task(index);
                let line = task.marks().iter().find(|mark| !mark.done).map_or(0, |mark| mark.line);
                let name = task.id().unwrap_or("a task");
                format!("line {line}: {name} is open here but done elsewhere, so it counts as open")
            });
        }
    }
}

fn find_checklists_and_parents(list: &mut List, below: &[Below]) {
    for index in 0..list.entries.len() {
        let entry = &list.entries[index];
        let Some(parent) = entry.parent.filter(|_| entry.role != Role::Mention) else { continue };
        list.children.push(index as u32);
        let (above, has_ids_below) =
            (&list.entries[parent as usize], below[parent as usize].has_id);
        // An optional task under one that is not is an extra, and no part of its work.
        let is_part = entry.optional == above.optional;
        if is_part && (above.in_checklist || !above.id.is_empty() && !has_ids_below) {
            list.entries[index].in_checklist = true;
        } else if is_part {
            list.entries[parent as usize].is_parent = true;
        }
    }
    let entries = &list.entries;
    list.children.sort_unstable_by_key(|&child| (entries[child as usize].parent, child));
}
