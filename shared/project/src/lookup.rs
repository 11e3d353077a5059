//! Finding a feature by what a person calls it.
//!
//! For `archive/ABC-42-fix-tax` or `003-fix-tax`, these all work, and are tried in this order:
//! the number (`3`), the name or its path, the name in another letter case, the slug (`fix-tax`),
//! and the ticket or timestamp (`abc-42`).

use std::path::{Path, PathBuf};

use base::{Error, Result, text, word};
use frame::input;

use crate::detect::Home;
use crate::features::{self, is_feature};
use crate::layout::{SPEC_KIT, Shape};
use crate::{Feature, Layout, Listed, Project, Reach, Stamp, name};

impl Project {
    fn all_features(&self) -> Result<Vec<Listed>> {
        Ok(self.listing(Reach::All)?.features)
    }

    /// Whether `name` is exactly the name of a feature outside containers.
    pub(super) fn has_feature(&self, name: &str) -> Result<bool> {
        let (specs, entry) = (self.specs()?, self.layout.tasks.entry_for(name));
        if name.contains('/')
            || name.is_empty()
            || self.layout.name_of(entry.as_ref()).is_none_or(|own| own != name)
        {
            return Ok(false);
        }
        Ok(match input::metadata(&specs.join(&entry))? {
            Some(meta) if meta.is_dir() => is_feature(self.layout, specs, entry.as_ref())?,
            Some(_) => self.layout.shape() != Shape::Directory,
            None if self.layout.patterns_outside().next().is_none() => false,
            None => self.listing(Reach::OutsideContainers)?.features.iter().any(|f| f.id() == name),
        })
    }

    /// The feature that has `id` as its `FEATURE_ID`, or that a person may call so.
    pub fn feature_named(&self, id: &str) -> Result<Option<Feature>> {
        self.named(id)?.map(|path| Ok(self.feature_at(self.specs()?.join(path)))).transpose()
    }

    /// The one feature that `name` means, from the specs directory.
    pub(super) fn named(&self, name: &str) -> Result<Option<PathBuf>> {
        let name = name.trim_end_matches('/');
        let number = name.parse::<u32>().ok();
        if number.is_none() && self.has_feature(name)? {
            let entry = self.layout.tasks.entry_for(name);
            return Ok(Some(self.behind_link(&entry)?.unwrap_or(entry.into())));
        }
        let (all, lower) = (self.all_features()?, name.to_lowercase());
        let tests: [&dyn Fn(&Listed) -> bool; 6] = [
            &|f| number.is_some() && f.stamp.and_then(Stamp::number) == number,
            &|f| f.path == Path::new(name) || f.id() == name || f.label() == name,
            &|f| f.id().to_lowercase() == lower,
            &|f| name::slug_of(&f.id()).is_some_and(|slug| slug.to_lowercase() == lower),
            &|f| {
                let id = f.id().to_lowercase();
                name.ends_with(|c: char| c.is_ascii_digit())
                    && (number.is_none()
                        || matches!(f.stamp, Some(Stamp::Date(_))) && name.len() >= 6)
                    && id.strip_prefix(&lower).is_some_and(|rest| rest.starts_with(['-', '_']))
            },
            &|f| name::slug_beside_date(&f.id().to_lowercase()) == Some(lower.as_bytes()),
        ];
        for test in tests {
            let matches: Vec<_> = all.iter().filter(|feature| test(feature)).collect();
            if !matches.is_empty() {
                return one_of(&matches, &format!("'{name}' matches several features")).map(Some);
            }
        }
        Ok(None)
    }

    /// The feature that `name` is a second name for, as `current -> 003-maps` is.
    fn behind_link(&self, name: &str) -> Result<Option<PathBuf>> {
        let specs = self.specs()?;
        let link = specs.join(name);
        if !input::own_metadata(&link)?.is_some_and(|meta| meta.is_symlink()) {
            return Ok(None);
        }
        let end = input::real_path(&link)?;
        for feature in self.all_features()? {
            if input::real_path(&specs.join(&feature.path))? == end {
                return Ok(Some(feature.path));
            }
        }
        Ok(None)
    }

    /// The path of the feature that a typed path means.
    pub(super) fn enclosing(&self, path: &Path) -> Result<Option<PathBuf>> {
        let other = Layout::project_around(path)
            .filter(|(layout, base)| **layout != SPEC_KIT && base.starts_with(&self.root.dir))
            .map(|(layout, base)| Home::under(base, layout))
            .filter(|home| self.own_specs.as_ref().ok() != Some(&home.specs));
        if let Some(home) = other {
            return self.with_home(home)?.enclosing_here(path);
        }
        self.enclosing_here(path)
    }

    fn enclosing_here(&self, path: &Path) -> Result<Option<PathBuf>> {
        if let Some(feature) = self.feature_by_pattern(path)? {
            return Ok(Some(feature));
        }
        Ok(self.enclosing_dir(path)?.map(Path::to_owned))
    }

    /// The feature's directory that `path` lies in or else, as Spec Kit lets a feature be anywhere,
    /// the directory itself, unless that holds other features.
    fn enclosing_dir<'p>(&self, path: &'p Path) -> Result<Option<&'p Path>> {
        let specs = self.specs()?;
        let layout = match self.layout.shape() {
            Shape::Directory => self.layout,
            _ if self.layout.has_containers() && path.starts_with(specs) => return Ok(None),
            _ => &SPEC_KIT,
        };
        let mut inside = layout.all_patterns().filter(|(_, pattern)| layout.is_inside(*pattern));
        let path = inside.find_map(|(_, pattern)| pattern.entry_of(path)).unwrap_or(path);
        let Some(meta) = input::metadata(path)? else { return Ok(Some(path)) };
        let below_specs: Vec<_> =
            path.ancestors().take_while(|dir| dir.starts_with(specs) && *dir != specs).collect();
        let mut feature = None;
        for dir in below_specs.into_iter().rev() {
            let Some((parent, name)) = dir.parent().zip(dir.file_name()) else { continue };
            // A feature inside another is not listed, but a path that leads into it means it.
            let is_one = match feature {
                None => input::is_dir(dir)? && is_feature(layout, parent, name)?,
                Some(_) if layout.knows_directory(name) => break,
                Some(_) => features::has_document(layout, dir)?,
            };
            feature = is_one.then_some(dir).or(feature);
        }
        if feature.is_some() {
            return Ok(feature);
        }
        let is_container = specs.starts_with(path)
            || meta.is_dir()
                && path.starts_with(specs)
                && features::has_any(layout, path, &self.root.dir)?;
        Ok((meta.is_dir() && !is_container).then_some(path))
    }

    /// Says `what` was not found, and what there is instead.
    pub(super) fn not_found(&self, what: String) -> Error {
        match self.all_features() {
            Err(error) => error,
            Ok(all) if all.is_empty() => {
                let layout = match self.layout.is_further() && self.settings.layout.is_none() {
                    true => format!(" --layout {}", self.layout.name),
                    false => String::new(),
                };
                let start =
                    format!("start one with: spec-slug WORDS | spec-next-id --create{layout}");
                Error::no(what).hints(self.untold()).hint(start)
            }
            Ok(all) => {
                let (outside, inside): (Vec<_>, Vec<_>) =
                    all.iter().rev().partition(|f| !f.in_container);
                let paths = outside.into_iter().chain(inside).map(Listed::label);
                Error::no(what).hint(text::choices("features", paths))
            }
        }
    }

    pub(super) fn no_such_name(&self, name: &str) -> Error {
        let looks_the_same = |feature: &Listed| {
            let id = feature.id();
            [Some(&*id), name::slug_of(&id)]
                .into_iter()
                .flatten()
                .any(|other| differ_in_accents(name, other))
        };
        match self.all_features().unwrap_or_default().into_iter().find(looks_the_same) {
            Some(similar) => Error::no(format!("no feature matches '{name}'")).hint(format!(
                "{} may look the same, but one of the two is composed and the other decomposed Unicode, with its accents as separate characters; copy that name, or use its number",
                similar.label()
            )),
            None => self.not_found(format!("no feature matches '{name}'")),
        }
    }

    /// Where the feature that was called `name` is now, if it was moved into a container.
    pub(super) fn moved_to(&self, name: &str) -> Option<PathBuf> {
        let is_it =
            |f: &Listed| f.in_container && (f.id() == name || name::slug_of(&f.id()) == Some(name));
        self.all_features().ok()?.into_iter().rfind(is_it).map(|feature| feature.path)
    }
}

pub(super) fn one_of(matches: &[&Listed], problem: &str) -> Result<PathBuf> {
    match matches {
        [one] => Ok(one.path.clone()),
        _ => Err(Error::bad(problem)
            .hint(text::choices("name one of", matches.iter().map(|f| f.label())))),
    }
}

/// Whether one name may be the other with its accents as separate characters, as macOS often
/// stores them: `é` against `e` and U+0301. Without Unicode's tables, any letter outside ASCII
/// is taken to match any letter that has an accent after it.
fn differ_in_accents(one: &str, other: &str) -> bool {
    // Korean syllables come apart into a first letter and these.
    let is_attached = |c: char| word::is_mark(c) || ('\u{1160}'..='\u{11ff}').contains(&c);
    let outline = |name: &str| {
        let mut outline = String::new();
        for c in name.to_lowercase().chars() {
            if is_attached(c) {
                outline.pop();
            }
            outline.push(if c.is_ascii() { c } else { '?' });
        }
        outline
    };
    one.contains(is_attached) != other.contains(is_attached) && outline(one) == outline(other)
}

#[test]
fn decomposed_names_are_recognized() {
    for (one, other, expected) in [
        ("café-menu", "cafe\u{301}-menu", true),
        ("Vie\u{323}\u{302}t", "việt", true),
        ("한", "\u{1112}\u{1161}\u{11ab}", true),
        ("cafe", "cafe\u{301}", false),
        ("café", "cafè", false),
    ] {
        assert_eq!(differ_in_accents(one, other), expected, "{one} {other}");
    }
}
