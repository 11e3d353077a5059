//! Choosing the feature that a command works on. The order is that of [`Source`].

use std::path::Path;

use base::{Error, Result, text};
use documents::tasks;
use frame::paths::{absolute, tidy};
use frame::{Context, Origin, input, key};

use crate::layout::spec_kit::{FEATURE_DIRECTORY_VARIABLE, FEATURE_VARIABLE};
use crate::lookup::one_of;
use crate::{Feature, Listed, Project, Reach, Role, Source, Stamp};

/// What the caller wants the feature for.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Only its paths, so it need not exist.
    Paths,
    Read,
    Write,
    /// To write in it, making it if it was given as a path.
    Create,
}

impl Need {
    fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Create)
    }
}

impl Project {
    /// The feature that `operand` names, or else the current one.
    pub fn feature(&self, cx: &mut Context, operand: Option<&str>, need: Need) -> Result<Feature> {
        if operand.is_none() && !cx.names_feature()? && cx.unread_pipe() {
            let problem = "standard input is a pipe that was not read";
            if need.writes() {
                return Err(Error::bad(format!(
                    "will not write to the current feature: {problem}"
                ))
                .hint("add - to take the feature from it, or name the feature"));
            }
            cx.warn(format!("{problem}, so the current feature is used; add - to read it"));
        }
        let feature = match self.asked_for(cx, operand)? {
            Some(feature) => feature,
            None => self.current(cx, need)?,
        };
        if !input::is_dir(&feature.path)? {
            let problem = self.absence_of(&feature);
            match need {
                Need::Paths => cx.warn(problem),
                // A stale pointer must not bring a deleted feature back.
                Need::Create if feature.source != Source::Pointer => {}
                _ => return Err(self.not_found(problem)),
            }
        }
        if feature.source == Source::Pointer
            && let Some(other) = self.branch_feature().filter(|other| *other != feature.id())
        {
            cx.warn(format!(
                "the git branch names feature {other}, but the current feature is {}",
                feature.id()
            ));
        }
        Ok(feature)
    }

    fn absence_of(&self, feature: &Feature) -> String {
        let named_by = match feature.source {
            Source::Pointer => format!(
                ", where {} points ('spec-docs FEATURE --select' moves it)",
                self.pointer_file().display()
            ),
            Source::Env => format!(", which {FEATURE_DIRECTORY_VARIABLE} names"),
            _ => String::new(),
        };
        let moved = self
            .moved_to(&feature.path)
            .map(|path| format!("; it was moved to {}", path.display()));
        format!("no feature at {}{named_by}{}", feature.path.display(), moved.unwrap_or_default())
    }

    fn at_path(&self, path: &Path, source: Source, origin: Origin) -> Feature {
        Feature { path: tidy(&self.root.dir.join(path)), source, origin }
    }

    fn in_specs(&self, path: &Path, source: Source) -> Result<Feature> {
        Ok(Feature { path: self.specs()?.join(path), source, origin: self.specs_origin() })
    }

    fn by_name(&self, name: &str, source: Source) -> Result<Feature> {
        self.in_specs(&self.named(name)?.ok_or_else(|| self.no_such_name(name))?, source)
    }

    fn by_operand(&self, operand: &str) -> Result<Feature> {
        if !operand.contains('/') && !matches!(operand, "." | "..") {
            return self.by_name(operand, Source::Argument);
        }
        let path = absolute(Path::new(operand))?;
        // Messages list a feature in a container as `archive/009-old`.
        if !path.exists()
            && let Some(path) = self.named(operand)?
        {
            return self.in_specs(&path, Source::Argument);
        }
        match self.enclosing(&path)? {
            Some(dir) => Ok(self.at_path(dir, Source::Argument, Origin::Typed)),
            None => Err(self.not_found(format!("{} is not a feature", path.display()))),
        }
    }

    /// The feature that the operand, the record or the environment names.
    fn asked_for(&self, cx: &mut Context, operand: Option<&str>) -> Result<Option<Feature>> {
        if let Some(operand) = operand {
            return self.by_operand(operand).map(Some);
        }
        if let Some(dir) = cx.given(key::FEATURE_DIR)? {
            if dir.is_empty() {
                return Err(Error::bad(format!("{} is empty", key::FEATURE_DIR)).at(input::STDIN));
            }
            return Ok(Some(self.at_path(Path::new(&dir), Source::Record, Origin::Derived)));
        }
        if let Some(id) = cx.given(key::FEATURE_ID)? {
            return self.by_name(&id, Source::Record).map(Some);
        }
        if let Some(dir) = input::env(FEATURE_DIRECTORY_VARIABLE) {
            return Ok(Some(self.at_path(Path::new(&dir), Source::Env, Origin::Typed)));
        }
        let Some(label) = input::env(FEATURE_VARIABLE) else { return Ok(None) };
        let label = label.to_string_lossy();
        // Spec Kit also sets this to a mere branch name.
        if self.named(&label)?.is_some() || self.pointer()?.is_none() {
            return self.by_name(&label, Source::Env).map(Some).map_err(|e| e.at(FEATURE_VARIABLE));
        }
        cx.warn(format!(
            "{FEATURE_VARIABLE} '{label}' matches no feature, so feature.json is used"
        ));
        Ok(None)
    }

    fn current(&self, cx: &mut Context, need: Need) -> Result<Feature> {
        if let Some(dir) = self.pointer()? {
            return Ok(Feature { path: dir, source: Source::Pointer, origin: Origin::Derived });
        }
        if let Some(name) = self.branch_feature() {
            return self.in_specs(Path::new(&name), Source::Branch);
        }
        if let Some(main) = self.root.dir_in_main()
            && let Some(dir) = self.pointer_in(&main)?
        {
            if input::is_dir(&dir)? {
                return Ok(Feature {
                    path: dir,
                    source: Source::MainPointer,
                    origin: Origin::Derived,
                });
            }
            let name = self.relative(&dir).display();
            cx.warn(format!(
                "the main worktree's current feature, {name}, is not in this worktree"
            ));
        }
        let listing = self.listing(Reach::OutsideContainers)?;
        listing.unreadable.iter().for_each(|error| cx.warn(error.to_string()));
        let features = listing.features;
        let has_stamp = |feature: &Listed| feature.stamp.is_some();
        if features.iter().any(has_stamp)
            && (self.layout.numbered || features.iter().all(has_stamp))
        {
            self.latest(&features, need, cx)
        } else {
            self.only(&features)
        }
    }

    /// The latest date or, if no feature has one, the highest number. `features` are in order.
    fn latest(&self, features: &[Listed], need: Need, cx: &mut Context) -> Result<Feature> {
        let rank = |feature: &Listed| feature.stamp.map(Stamp::without_width);
        let top = features.last().and_then(rank);
        let last: Vec<_> = features.iter().filter(|feature| rank(feature) == top).collect();
        let path = one_of(&last, "no one feature is the latest")?;
        let (name, advice) =
            (path.display(), "name the feature, or choose it with: spec-docs FEATURE --select");
        let has_number = |feature: &Listed| feature.stamp.and_then(Stamp::number).is_some();
        if !has_number(last[0]) && features.iter().any(has_number) {
            cx.warn(format!("features have both numbers and dates, and {name}, the latest date, was taken; {advice}"));
        } else if need.writes() {
            let specs = self.specs()?;
            let mut others = features.iter().rev().filter(|feature| feature.path != path);
            if let Some(other) =
                others.find(|other| self.is_unfinished_in(&specs.join(&other.path)))
            {
                let other = other.path.display();
                cx.warn(format!("{name} was taken as the latest feature, but {other} is unfinished too; {advice}"));
            }
        }
        self.in_specs(&path, Source::Latest)
    }

    /// The one feature there is, or else the one that is unfinished.
    fn only(&self, features: &[Listed]) -> Result<Feature> {
        let specs = self.specs()?;
        let is_open = |feature: &&Listed| {
            features.len() == 1 || self.is_unfinished_in(&specs.join(&feature.path))
        };
        match features.iter().filter(is_open).collect::<Vec<_>>()[..] {
            [one] => self.in_specs(&one.path, Source::Only),
            [] => {
                let why = match self.root.marker {
                    _ if !features.is_empty() => " (all are finished)",
                    None => " (no .specify or .git marks a root above)",
                    Some(_) => "",
                };
                Err(self.not_found(format!("no current feature in {}{why}", specs.display())))
            }
            ref several => {
                let problem = format!(
                    "no current feature in {}, and several are unfinished",
                    specs.display()
                );
                // Where features are numbered, unnumbered ones were never candidates.
                let error =
                    if self.layout.numbered { Error::no(problem) } else { Error::bad(problem) };
                let names = several.iter().map(|feature| feature.path.display());
                Err(error
                    .hint(text::choices("name one of", names))
                    .hint("or choose one with: spec-docs FEATURE --select"))
            }
        }
    }

    /// Whether the feature at `dir` has an open task, or no task yet.
    pub fn is_unfinished_in(&self, dir: &Path) -> bool {
        let list = input::try_read_text(&self.document_in(dir, Role::Tasks));
        !matches!(list, Ok(Some(bytes)) if tasks::is_finished(&bytes))
    }

    /// The feature that the checked-out branch, or its part after the last `/`, is named after.
    fn branch_feature(&self) -> Option<String> {
        let branch = self.root.work_tree()?.branch()?;
        let name = branch.rsplit('/').next()?;
        self.has_feature(name).ok()?.then(|| name.to_owned())
    }
}
