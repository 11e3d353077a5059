//! Telling a project's layout, and where its features are. The first of these decides:
//!
//! 1. `--layout`.
//! 2. A `--dir`, or a record's `FEATURE_DIR`, that is in `openspec/changes` or `.kiro/specs`.
//! 3. A record's `LAYOUT`, and then the settings.
//! 4. Spec Kit, if the root has `.specify/` or a feature in `specs/`.
//! 5. The nearest OpenSpec or Kiro directory from the start up to the root.
//! 6. The nearest of the further layouts that has a feature.
//! 7. Spec Kit.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::{Context, input, key, paths};

use crate::features::has_any;
use crate::layout::{CUSTOM, FURTHER_LAYOUTS, KIRO, OPENSPEC, SETTINGS_FILE, SPEC_KIT, spec_kit};
use crate::{Layout, Root, Settings, flag};

/// A layout, and its specs directory.
#[derive(Clone, PartialEq)]
pub(crate) struct Home {
    pub layout: &'static Layout,
    pub specs: PathBuf,
}

impl Home {
    /// The layout in its usual place, in the project at `base`.
    pub fn under(base: &Path, layout: &'static Layout) -> Self {
        Self { layout, specs: layout.tasks.dir_under(base) }
    }
}

pub(crate) struct Detected {
    pub layout: &'static Layout,
    /// The project's own specs directory, or why that cannot be told.
    pub specs: Result<PathBuf>,
    /// Whether the layout is Spec Kit only because nothing says otherwise.
    pub is_default: bool,
    /// Where else there may be features that the user has not ruled out.
    pub rivals: Vec<Home>,
}

impl From<Home> for Detected {
    fn from(Home { layout, specs }: Home) -> Self {
        Self { layout, specs: Ok(specs), is_default: false, rivals: vec![] }
    }
}

/// What the layout is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Find,
    /// To name a new feature. A further layout is then never guessed, since `specs/` was the
    /// place for one before those were known.
    Name,
}

pub(crate) struct Detector<'a> {
    pub root: &'a Root,
    pub settings: &'a Settings,
    pub typed_dir: Option<&'a Path>,
    pub purpose: Purpose,
}

impl Detector<'_> {
    pub fn detect(&self, cx: &mut Context) -> Result<Detected> {
        let Self { root, settings, typed_dir, .. } = *self;
        let flagged = self.layout_named(cx.args.text(flag::LAYOUT)?)?;
        let from_root = |dir: &Path| paths::without_dots(&root.dir.join(dir));
        let feature_dir =
            cx.given(key::FEATURE_DIR)?.map(|dir| from_root(dir.as_ref())).transpose()?;
        let is_custom = settings.layout.is_some_and(|layout| layout.name == CUSTOM);
        let shown = [typed_dir, feature_dir.as_deref().filter(|_| !is_custom)]
            .into_iter()
            .flatten()
            .find_map(|path| {
                let (layout, specs) =
                    Layout::around(path).filter(|(layout, _)| !layout.is_further())?;
                (specs.starts_with(&root.dir) || typed_dir == Some(specs))
                    .then(|| Home { layout, specs: specs.to_owned() })
            });
        if let Some(shown) = shown.filter(|shown| flagged.is_none_or(|named| named == shown.layout))
        {
            return Ok(shown.into());
        }
        let in_record = self.layout_named(cx.given(key::LAYOUT)?)?;
        let in_record =
            in_record.filter(|layout| self.purpose == Purpose::Find || !layout.is_further());
        let named = flagged.or(in_record).or(settings.layout);
        if let Some(specs) = settings.specs_dir.as_deref().map(from_root).transpose()? {
            let by_path = Layout::of_specs_dir(&specs).filter(|layout| !layout.is_further());
            let own = settings.layout.or(by_path).unwrap_or(&SPEC_KIT);
            let layout = named.unwrap_or(own);
            // The setting is about the project's own layout, and not about a second one beside it.
            if layout == own || self.nearest(&[layout])?.is_empty() {
                return Ok(Home { layout, specs }.into());
            }
        }
        Ok(match named {
            Some(layout) if *layout == SPEC_KIT => self.spec_kit(cx)?.into(),
            Some(layout) if layout.name == CUSTOM => Home::under(&root.dir, layout).into(),
            Some(layout) => {
                self.nearest(&[layout])?.pop().unwrap_or(Home::under(&root.dir, layout)).into()
            }
            // A directory that was typed, and is not a layout's own, is read as Spec Kit's.
            None if typed_dir.is_some() => self.spec_kit(cx)?.into(),
            None => self.unnamed(cx)?,
        })
    }

    fn layout_named(&self, name: Option<String>) -> Result<Option<&'static Layout>> {
        let Some(name) = name else { return Ok(None) };
        match self.settings.layout {
            Some(own) if own.name.eq_ignore_ascii_case(&name) => Ok(Some(own)),
            _ if name == CUSTOM => Err(Error::bad(format!(
                "the layout {CUSTOM} needs the patterns of \"layout\" in {SETTINGS_FILE}"
            ))),
            _ => Layout::named(&name).map(Some),
        }
    }

    fn unnamed(&self, cx: &mut Context) -> Result<Detected> {
        let spec_kit = self.spec_kit(cx)?;
        let (first, further) =
            (self.nearest(&[&OPENSPEC, &KIRO])?, self.nearest(&FURTHER_LAYOUTS)?);
        let is_marked = self.root.marker.as_deref() == Some(spec_kit::DIR)
            || input::is_dir(&self.root.dir.join(spec_kit::DIR))?;
        let candidates = match self.purpose {
            Purpose::Find if first.is_empty() => &further,
            _ => &first,
        };
        let mut chosen = None;
        if !is_marked && !candidates.is_empty() && !self.has_features(&spec_kit)? {
            chosen = match self.in_use(candidates)?[..] {
                [] => first.first(),
                [one] => Some(one),
                [one, other, ..] => {
                    return Ok(Detected { specs: Err(both(one, other)), ..spec_kit.into() });
                }
            };
        }
        let is_default = chosen.is_none() && !is_marked;
        let rivals =
            first.iter().chain(&further).filter(|&home| Some(home) != chosen).cloned().collect();
        Ok(Detected { is_default, rivals, ..chosen.cloned().unwrap_or(spec_kit).into() })
    }

    fn in_use<'h>(&self, homes: &'h [Home]) -> Result<Vec<&'h Home>> {
        let mut in_use = vec![];
        for home in homes {
            // With nothing to choose between, a mark is enough.
            if homes.len() == 1 && !home.layout.is_further() || self.has_features(home)? {
                in_use.push(home);
            }
        }
        Ok(in_use)
    }

    fn has_features(&self, home: &Home) -> Result<bool> {
        has_any(
            home.layout,
            &home.specs,
            home.layout.project_of(&home.specs).unwrap_or(&self.root.dir),
        )
    }

    fn spec_kit(&self, cx: &mut Context) -> Result<Home> {
        let usual = Home::under(&self.root.dir, &SPEC_KIT);
        let Some(older) = SPEC_KIT.older_specs_dir else { return Ok(usual) };
        let older = Home { layout: &SPEC_KIT, specs: self.root.dir.join(older) };
        if !input::is_dir(&older.specs)? {
            return Ok(usual);
        }
        if !self.has_features(&older)? {
            return Ok(if input::is_dir(&usual.specs)? { usual } else { older });
        }
        if !self.has_features(&usual)? {
            return Ok(older);
        }
        if self.typed_dir.is_none()
            && input::real_path(&usual.specs)? != input::real_path(&older.specs)?
        {
            cx.warn_even_on_error(format!(
                "the features in {} are passed over for those in {}; move them, or choose with --dir or \"specs_dir\" in {SETTINGS_FILE}",
                older.specs.display(),
                usual.specs.display()
            ));
        }
        Ok(usual)
    }

    /// Those of `layouts` that are in the nearest directory that has any.
    fn nearest(&self, layouts: &[&'static Layout]) -> Result<Vec<Home>> {
        let root = &self.root.dir;
        let start = paths::working_dir().ok().filter(|start| start.starts_with(root));
        for dir in
            start.as_deref().unwrap_or(root).ancestors().take_while(|dir| dir.starts_with(root))
        {
            let mut present = vec![];
            for &layout in layouts {
                let home = Home::under(dir, layout);
                if is_present(&home, dir)? {
                    present.push(home);
                }
            }
            if !present.is_empty() {
                return Ok(present);
            }
        }
        Ok(vec![])
    }
}

/// Whether the project at `base` has a directory or a sign of this layout.
fn is_present(Home { layout, specs }: &Home, base: &Path) -> Result<bool> {
    // One look at the layout's own directory rules out most projects.
    if !input::is_dir(specs.parent().unwrap_or(specs))? {
        return Ok(false);
    }
    let mut dirs: Vec<_> = layout.all_patterns().map(|(_, pattern)| pattern.dir).collect();
    dirs.dedup();
    for path in dirs.iter().chain(layout.signs) {
        if input::exists(&base.join(path))? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn both(one: &Home, other: &Home) -> Error {
    Error::bad(format!("both {} and {} hold features", one.specs.display(), other.specs.display()))
        .hint(format!(
            "pass --layout {} or --layout {}, or set \"layout\" in {SETTINGS_FILE}",
            one.layout.name, other.layout.name
        ))
}
