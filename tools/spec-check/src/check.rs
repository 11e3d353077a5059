//! Checking one feature.

use std::cell::RefCell;

use base::Result;
use frame::Context;
use project::since::Since;
use project::{Feature, Project, Stamp};

use crate::args::Options;
use crate::baseline;
use crate::citations::Citations;
use crate::documents::{self, Document};
use crate::finding::Rules;
use crate::fold::fold;
use crate::report::Report;
use crate::review::Review;

#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub since: Option<&'a Since<'a>>,
}

impl Check<'_> {
    /// Checks `feature`, and adds it to `report`.
    pub fn feature(self, feature: &Feature, report: &mut Report, cx: &mut Context) -> Result<()> {
        let Self { project, options, since } = self;
        let number = Stamp::of(feature.id().as_bytes()).and_then(Stamp::number);
        let documents = documents::read(project, feature, None)?;
        let review = Review::new(&documents, |path, error| error.at(path.display()))?;
        let citations = Citations::new(&review.specs, &review.list, number)
            .map_err(|e| e.at(feature.path.display()))?;
        let is_asked = |document: &Document| options.roles.contains(&document.role);
        let rules = options.rules(project.layout_of(feature));
        let rules = |document: &Document| if is_asked(document) { rules } else { Rules::default() };
        let warnings = RefCell::new(vec![]);
        let template = |document: &Document| {
            template(project, document).unwrap_or_else(|warning| {
                warnings.borrow_mut().push(warning);
                vec![]
            })
        };
        let mut findings = review.findings(&citations, &rules, &template);
        if let Some(since) = since {
            let documents_then = documents::read(project, feature, Some(since))?;
            let then = Review::new(&documents_then, |path, error| since.unreadable(path, error))?;
            let citations_then = Citations::new(&then.specs, &then.list, number)
                .map_err(|e| since.unreadable(&feature.path, e))?;
            let mut findings_then = then.findings(&citations_then, &rules, &template);
            baseline::keep_new((&documents_then, &mut findings_then), (&documents, &mut findings));
            if let Some(of_tasks) = findings.last_mut() {
                citations.stale(&feature.id(), &then.specs, &then.list, of_tasks);
            }
        }
        for (document, mut findings) in documents.iter().zip(findings) {
            if is_asked(document) {
                findings.sort();
                if since.is_some() {
                    fold(&mut findings);
                }
                cx.warn_of_encoding(&document.bytes, &document.path);
                report.add(&document.path, &findings, cx);
            }
        }
        warnings.into_inner().into_iter().for_each(|warning| cx.warn(warning));
        if options.list {
            report.list(&review, &citations, cx)?;
        }
        Ok(())
    }
}

/// The project's template for `document`, which is empty if it has none; or else a warning.
fn template(project: &Project, document: &Document) -> std::result::Result<Vec<u8>, String> {
    let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
    match project.template(&stem) {
        Ok(template) => Ok(template.map(|template| template.content).unwrap_or_default()),
        Err(error) => Err(format!("{stem} was not compared with its template: {error}")),
    }
}
