//! The names of tasks: an id, `@` and a line, or a `REF` such as `@k3f9`.
//!
//! A task has a `REF` if it has no id, or shares its id. It is made from the task's text and its
//! place among equal texts, so it holds when lines are inserted.

use std::collections::{BTreeMap, HashMap};

use base::{Error, Result, text};

use super::entry::{Role, Shape};
use super::label::worded_label;
use super::list::{List, Ref};
use super::task::Task;

/// A `REF` is longer only where another of the list starts with the same letters.
const SHORTEST_REF: usize = 4;

impl Task<'_> {
    /// A name that fits no other task: its id, or else its `REF`.
    pub fn name(self) -> String {
        self.reference().unwrap_or_else(|| self.id().unwrap_or_default().to_owned())
    }

    /// Its `REF`, if no id names it alone.
    pub fn reference(self) -> Option<String> {
        if self.has_own_id() {
            return None;
        }
        let Ref { letters, length } = self.list.refs().get(&(self.index() as u32))?;
        Some(format!("@{}", String::from_utf8_lossy(&letters[..usize::from(*length)])))
    }

    fn has_own_id(self) -> bool {
        self.id().is_some_and(|id| self.list.indices_with_id(id).len() <= 1)
    }
}

impl List<'_> {
    /// The one task that `name` names, in any case.
    pub fn find(&self, name: &str) -> Result<Task<'_>> {
        match self.named(name)[..] {
            [task] => Ok(task),
            ref none_or_several => Err(not_one_task(name, none_or_several)),
        }
    }

    pub(super) fn named(&self, name: &str) -> Vec<Task<'_>> {
        let Some(after_at) = name.strip_prefix('@') else {
            // The stop in `- [ ] 2. Writer` is no part of the id, but is easily typed with it.
            return self.with_id(name.strip_suffix('.').unwrap_or(name));
        };
        if let Ok(line) = after_at.parse() {
            let index = self.entries.binary_search_by_key(&line, |entry| entry.line).ok();
            let index = index.filter(|&index| self.entries[index].role != Role::Mention);
            return index.map(|index| self.task(index)).into_iter().collect();
        }
        let typed = after_at.to_ascii_lowercase();
        let fits = |known: &Ref| {
            typed.len() >= SHORTEST_REF && known.letters.starts_with(typed.as_bytes())
        };
        let found = self.refs().iter().filter(|(_, known)| fits(known));
        found.map(|(&index, _)| self.task(index as usize)).collect()
    }

    /// The tasks that have `id`, in any case.
    pub fn with_id(&self, id: &str) -> Vec<Task<'_>> {
        self.indices_with_id(id).iter().map(|&index| self.task(index as usize)).collect()
    }

    fn refs(&self) -> &BTreeMap<u32, Ref> {
        self.refs.get_or_init(|| {
            let (mut repeats, mut all) = (HashMap::new(), vec![]);
            for task in self.entries().filter(|task| !task.has_own_id()) {
                // The title of a phase may end in its status, which a tick changes.
                let label =
                    (task.entry().shape == Shape::Phase).then(|| worded_label(task.words()));
                let text = label.flatten().map_or_else(|| task.text(), String::from);
                let of_text =
                    hash(text.split_whitespace().flat_map(|word| word.bytes().chain([b' '])));
                let repeat: &mut u64 = repeats.entry(of_text).or_default();
                let number = hash([of_text, *repeat].into_iter().flat_map(u64::to_le_bytes));
                all.push((spell(number), task.index() as u32));
                *repeat += 1;
            }
            all.sort_unstable();
            let shared = |one: usize, other: Option<usize>| {
                let Some((letters, _)) = other.and_then(|other| all.get(other)) else { return 0 };
                all[one].0.iter().zip(letters).take_while(|(a, b)| a == b).count()
            };
            let with_length = |at: usize| {
                let (letters, index) = all[at];
                let longest_shared = shared(at, at.checked_sub(1)).max(shared(at, Some(at + 1)));
                let length = (longest_shared + 1).clamp(SHORTEST_REF, letters.len()) as u8;
                (index, Ref { letters, length })
            };
            (0..all.len()).map(with_length).collect()
        })
    }
}

/// FNV-1a, which unlike the standard library's hash is the same in every release.
fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// `number` in letters and digits. The first is a letter, so that it is no line.
fn spell(mut number: u64) -> [u8; 12] {
    const DIGITS: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";
    std::array::from_fn(|place| {
        let base = if place == 0 { 26 } else { 36 };
        let digit = DIGITS[(number % base) as usize];
        number /= base;
        digit
    })
}

/// The error for a `name` that fits no task, or several.
pub(super) fn not_one_task(name: &str, found: &[Task]) -> Error {
    if found.is_empty() {
        return Error::no(format!("no task {name}")).hint("--list shows the ids");
    }
    Error::bad(format!("{name} is the id of several tasks"))
        .hint(text::choices("lines", found.iter().map(|task| task.line())))
        .hint(format!(
            "name one by its line, as @{}, or by its REF, as {}",
            found[0].line(),
            found[0].name()
        ))
}
