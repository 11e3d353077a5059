//! Telling a project's layout, and where its features are. The first of these decides:
//!
//! 1. `--layout`.
//! 2. A `--dir`, or a record's `FEATURE_DIR`, that is in `openspec/changes` or `.kiro/specs`.
//! 3. A record's `LAYOUT`, and then the settings.
//! 4. Spec Kit, if the root has `.specify/` or a feature in `specs/`.
//! 5. The nearest `openspec/changes` or `.kiro/specs` from the start up to the root.
//! 6. Spec Kit.

use std::path::{Path, PathBuf};

use base::{Error, Result, text};
use frame::{Context, key, paths};

use crate::features::has_any;
use crate::layout::{LAYOUTS, SPEC_KIT, spec_kit};
use crate::{Layout, Root, Settings};

pub(super) struct Detected {
    pub layout: &'static Layout,
    /// The project's own specs directory, or why that cannot be told.
    pub specs: Result<PathBuf>,
}

pub(super) fn detect(
    root: &Root,
    settings: &Settings,
    typed_dir: Option<&Path>,
    cx: &mut Context,
) -> Result<Detected> {
    let flagged = cx.args.text(crate::flag::LAYOUT)?.map(|name| layout_named(&name)).transpose()?;
    let feature_dir = cx.given(key::FEATURE_DIR)?.map(|dir| paths::tidy(&root.dir.join(dir)));
    let shown = [typed_dir, feature_dir.as_deref()].into_iter().flatten().find_map(|path| {
        Layout::around(path)
            .filter(|(_, specs)| specs.starts_with(&root.dir) || typed_dir == Some(specs))
    });
    if let Some((layout, specs)) = shown
        && flagged.is_none_or(|named| named == layout)
    {
        return Ok(Detected { layout, specs: Ok(specs.to_owned()) });
    }
    let set_dir = settings.specs_dir.as_ref().map(|dir| paths::tidy(&root.dir.join(dir)));
    let in_record = cx.given(key::LAYOUT)?.map(|name| layout_named(&name)).transpose()?;
    let named = flagged.or(in_record).or(settings.layout);
    if let Some(dir) = set_dir {
        let own = settings.layout.or(Layout::of_specs_dir(&dir)).unwrap_or(&SPEC_KIT);
        // The setting is about the project's own layout, and not about a second one beside it.
        if named.is_none_or(|named| named == own || nearest(root, [named]).is_empty()) {
            return Ok(Detected { layout: named.unwrap_or(own), specs: Ok(dir) });
        }
    }
    Ok(match named {
        Some(layout) if *layout == SPEC_KIT => spec_kit_at(&root.dir),
        Some(layout) => {
            let found = nearest(root, [layout]).pop().map(|(_, specs)| specs);
            Detected { layout, specs: Ok(found.unwrap_or_else(|| root.dir.join(layout.specs_dir))) }
        }
        None => unnamed(root, typed_dir.is_some(), cx),
    })
}

pub(super) fn layout_named(name: &str) -> Result<&'static Layout> {
    Layout::named(&name.to_lowercase()).ok_or_else(|| {
        let names = LAYOUTS.map(|layout| layout.name);
        Error::bad(format!("unknown layout '{name}'")).hint(text::choices("layouts", names))
    })
}

fn unnamed(root: &Root, has_typed_dir: bool, cx: &mut Context) -> Detected {
    let spec_kit = spec_kit_at(&root.dir);
    let others = nearest(root, Layout::recognizable());
    if others.is_empty() || spec_kit.specs.as_ref().is_ok_and(|specs| has_any(&SPEC_KIT, specs)) {
        return spec_kit;
    }
    let in_use: Vec<_> = match &others[..] {
        // With nothing to choose between, the features need not be looked for.
        [_] if !root.dir.join(spec_kit::DIR).is_dir() => vec![],
        _ => others.iter().filter(|(layout, specs)| has_any(layout, specs)).collect(),
    };
    if root.dir.join(spec_kit::DIR).is_dir() {
        if let Some((layout, specs)) = in_use.first().filter(|_| !has_typed_dir) {
            cx.warn_even_on_error(format!(
                "{} makes this a Spec Kit project, but its features are in {}; to use them, pass --layout {}",
                spec_kit::DIR,
                specs.display(),
                layout.name
            ));
        }
        return spec_kit;
    }
    if let [(one, one_dir), (other, other_dir), ..] = in_use[..] {
        let error = Error::bad(format!(
            "both {} and {} hold features",
            one_dir.display(),
            other_dir.display()
        ));
        let hint = format!(
            "pass --layout {} or --layout {}, or set \"layout\" in spec-tools.json",
            one.name, other.name
        );
        return Detected { layout: &SPEC_KIT, specs: Err(error.hint(hint)) };
    }
    let (layout, specs) = in_use.first().copied().unwrap_or(&others[0]);
    // A directory that was typed, and is not the layout's own, is read as Spec Kit's.
    if has_typed_dir { spec_kit } else { Detected { layout, specs: Ok(specs.clone()) } }
}

fn spec_kit_at(root: &Path) -> Detected {
    let usual = root.join(SPEC_KIT.specs_dir);
    let older = SPEC_KIT.older_specs_dir.map(|dir| root.join(dir)).filter(|older| {
        older.is_dir()
            && (!usual.is_dir() || !has_any(&SPEC_KIT, &usual) && has_any(&SPEC_KIT, older))
    });
    Detected { layout: &SPEC_KIT, specs: Ok(older.unwrap_or(usual)) }
}

/// Those of `layouts` that are in the nearest directory that has any, with their specs directories.
fn nearest(
    root: &Root,
    layouts: impl IntoIterator<Item = &'static Layout>,
) -> Vec<(&'static Layout, PathBuf)> {
    let layouts: Vec<_> = layouts.into_iter().collect();
    let start = paths::working_dir().ok().filter(|start| start.starts_with(&root.dir));
    let start = start.as_deref().unwrap_or(&root.dir);
    let present_in = |dir: &Path| {
        let present = layouts.iter().filter_map(|&layout| {
            let specs = dir.join(layout.specs_dir);
            // One look at the layout's own directory rules out most projects.
            let is_there = specs.parent().is_some_and(Path::is_dir)
                && (specs.is_dir() || layout.signs.iter().any(|sign| dir.join(sign).exists()));
            is_there.then_some((layout, specs))
        });
        Some(present.collect::<Vec<_>>()).filter(|present| !present.is_empty())
    };
    start
        .ancestors()
        .take_while(|dir| dir.starts_with(&root.dir))
        .find_map(present_in)
        .unwrap_or_default()
}
