//! Running the rules over the documents of one feature.

use std::path::Path;

use base::{Error, Result};
use documents::requirements::{MAX_IDS, Spec, id, too_many_ids};
use documents::tasks::List;
use project::Role;

use crate::citations::Citations;
use crate::documents::Document;
use crate::finding::{Findings, Rule, Rules, excerpt};
use crate::order;
use crate::prose::{self, Template};

/// The documents of a feature, with what the readers made of them.
pub struct Review<'a> {
    pub documents: &'a [Document],
    /// For each part of the specification. Those are the first of `documents`.
    pub specs: Vec<Spec<'a>>,
    /// Empty if there is no such document. If there is, it is the last of `documents`.
    pub list: List<'a>,
}

impl<'a> Review<'a> {
    /// `blame` says in an error which document could not be read.
    pub fn new(documents: &'a [Document], blame: impl Fn(&Path, Error) -> Error) -> Result<Self> {
        let (mut specs, mut list, mut ids) = (vec![], List::parse(b"")?, 0);
        for Document { role, path, bytes, .. } in documents {
            match role {
                Role::Spec => {
                    let spec = Spec::parse(bytes).map_err(|e| blame(path, e))?;
                    ids += spec.definitions().len() + spec.duplicates().len();
                    if ids > MAX_IDS {
                        return Err(blame(path, too_many_ids()));
                    }
                    specs.push(spec);
                }
                Role::Plan => {}
                Role::Tasks => list = List::parse(bytes).map_err(|e| blame(path, e))?,
            }
        }
        Ok(Self { documents, specs, list })
    }

    /// The findings of each document. `rules` says which are on for it, and `template` reads the
    /// project's template for it.
    pub fn findings(
        &self,
        citations: &Citations,
        rules: &dyn Fn(&Document) -> Rules,
        template: &dyn Fn(&Document) -> Vec<u8>,
    ) -> Vec<Findings> {
        let mut all = vec![];
        for document in self.documents {
            let mut findings = Findings::new(rules(document));
            if findings.rules != Rules::default() {
                prose::check(
                    &document.bytes,
                    &Template::new(&|| template(document)),
                    &mut findings,
                );
            }
            all.push(findings);
        }
        for (spec, findings) in self.specs.iter().zip(&mut all) {
            repeated_definitions(spec, findings);
        }
        if let Some((of_tasks, of_others)) = all.split_last_mut()
            && self.list.entries().next().is_some()
        {
            let (others, tasks) = self.documents.split_at(of_others.len());
            order::check(&self.list, of_tasks);
            citations.unknown_ids(&self.list, others, of_tasks);
            citations.stories_without_tasks(&self.list, of_others);
            citations.uncovered(&self.list, &tasks[0].bytes, of_others);
        }
        all
    }
}

fn repeated_definitions(spec: &Spec, findings: &mut Findings) {
    for duplicate in spec.duplicates() {
        findings.add(duplicate.line, Rule::DuplicateId, &id::key(&duplicate.id), || {
            let (id, first) = (excerpt(&duplicate.id), duplicate.first_line);
            format!("{id} is also defined on line {first}; give one of them a new id, or join them")
        });
    }
}
