//! A specification that has been read.

use std::collections::{BTreeSet, HashMap};
use std::iter::successors;
use std::ops::Range;

use base::Result;
use bstr::ByteSlice;

use super::choose::{Chosen, choose};
use super::definition::{Definition, Duplicate};
use super::wording::wording;
use super::{id, read};

pub struct Spec<'a> {
    bytes: &'a [u8],
    definitions: Vec<Definition>,
    /// Indexes into `definitions`, by [`id::key`].
    by_key: HashMap<String, usize>,
    duplicates: Vec<Duplicate>,
}

impl<'a> Spec<'a> {
    /// Reads a document of any layout. It fails only past the limit on the number of ids.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let Chosen { definitions, by_key, duplicates } = choose(bytes, read::candidates(bytes)?);
        Ok(Self { bytes, definitions, by_key, duplicates })
    }

    /// Each requirement and story once, in the order of the document.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn duplicates(&self) -> &[Duplicate] {
        &self.duplicates
    }

    /// The index in [`Self::definitions`] of what `cited` names. `fr4` finds `FR-004`.
    pub fn position(&self, cited: &str) -> Option<usize> {
        self.by_key.get(&id::key(cited)).copied()
    }

    /// The requirement that a criterion stands under, the one which that stands under, and so on.
    pub fn wholes_of(&self, definition: &Definition) -> impl Iterator<Item = &Definition> {
        let whole_of = |part: &Definition| Some(&self.definitions[part.parent?]);
        successors(whole_of(definition), move |whole| whole_of(whole))
    }

    /// The [`wording`] of a definition's section and of its criteria, in whatever order those
    /// stand. Anything else that is defined inside it is no part of it, and may be moved.
    pub fn wording(&self, index: usize) -> String {
        let section = &self.definitions[index].section;
        let later = self.definitions.iter().enumerate().skip(index + 1);
        let (mut own, mut criteria, mut from) = (vec![], vec![], section.start);
        for (at, inner) in later.take_while(|(_, inner)| inner.section.start < section.end) {
            own.extend_from_slice(self.bytes.get(from..inner.section.start).unwrap_or_default());
            from = from.max(inner.section.end);
            criteria.extend((inner.parent == Some(index)).then(|| self.wording(at)));
        }
        own.extend_from_slice(self.bytes.get(from..section.end).unwrap_or_default());
        criteria.sort_unstable();
        wording(&own) + &criteria.concat()
    }

    /// The whole sections of the cited ids as Markdown, each once and in the order of the document.
    /// A criterion comes after the heading of its requirement. Unknown ids add nothing.
    pub fn context(&self, cited: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let (mut spans, mut parents) = (vec![], BTreeSet::new());
        for index in cited.into_iter().filter_map(|id| self.position(id.as_ref())) {
            spans.push(self.definitions[index].section.clone());
            parents.extend(successors(self.definitions[index].parent, |&at| {
                self.definitions[at].parent
            }));
        }
        spans.extend(parents.into_iter().map(|parent| self.first_line(parent)));
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));

        let (mut context, mut shown_until) = (String::new(), 0);
        for span in spans {
            if span.start < shown_until {
                continue;
            }
            shown_until = span.end;
            if !context.is_empty() {
                context += "\n\n";
            }
            context += &self.bytes[span].replace("\r\n", "\n").to_str_lossy();
        }
        context
    }

    fn first_line(&self, index: usize) -> Range<usize> {
        let section = &self.definitions[index].section;
        let line = self.bytes[section.clone()].lines().next().unwrap_or_default();
        section.start..section.start + line.len()
    }
}
