//! Choosing the feature that a command works on. The order is that of [`Source`].

use std::path::{Path, PathBuf};

use base::{Error, Result, text};
use frame::paths::{absolute, without_dots};
use frame::{Context, Origin, input, key};

use crate::layout::spec_kit::{FEATURE_DIRECTORY_VARIABLE, FEATURE_VARIABLE};
use crate::layout::{LOCAL_DIR, Shape};
use crate::lookup::one_of;
use crate::{Feature, Listed, Project, Reach, Source, Stamp, WorkTree};

const UNSELECT: &str = "spec-docs --unselect";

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
        if !self.exists(&feature)? {
            let problem = self.absence_of(&feature);
            match need {
                Need::Paths => cx.warn(problem),
                // A stale pointer must not bring a deleted feature back.
                Need::Create if feature.source == Source::Env => {
                    cx.warn(format!("{problem}, so it is made"))
                }
                Need::Create if feature.source != Source::Pointer => {}
                _ => return Err(self.not_found(problem)),
            }
        }
        if let Some(error) = &feature.unfollowed {
            if !input::is_file(&self.task_list(&feature))? {
                return Err(error.clone());
            }
            cx.warn(format!("{} is taken for the task list: {error}", feature.layout.tasks.inside));
        }
        if feature.source == Source::Pointer {
            self.warn_of_pointer(&feature, cx)?;
        }
        Ok(feature)
    }

    /// Why `feature` may not be the one that is meant, with the remedy. An agent that nobody
    /// watches must not go on then. A feature that was named is never in doubt.
    pub fn doubt(&self, feature: &Feature, cx: &Context) -> Result<Option<String>> {
        if feature.source.is_named(cx) {
            return Ok(None);
        }
        if self.pointer()?.is_some_and(|pointed| pointed == feature.path) {
            return self.contradiction(feature);
        }
        if self.branch_feature()?.is_some() {
            return Ok(None);
        }
        match self.main_pointer()? {
            Some(pointed) if !self.exists(&self.feature_at(pointed.clone()))? => {
                self.lack_of(&pointed)
            }
            _ => Ok(None),
        }
    }

    /// Whether a pointer or the branch chooses the current feature, so that a new one will not.
    pub fn has_chosen(&self) -> Result<bool> {
        Ok(self.pointer()?.is_some()
            || self.branch_feature()?.is_some()
            || self.main_pointer()?.is_some())
    }

    fn warn_of_pointer(&self, pointed: &Feature, cx: &mut Context) -> Result<()> {
        match self.contradiction(pointed) {
            Ok(None) => {}
            Ok(Some(warning)) => cx.warn(warning),
            Err(error) => cx.warn(format!("the git branch is not known: {error}")),
        }
        // The layout's own tool starts a feature without moving a pointer that is only ours.
        if self.layout.pointer_dir == LOCAL_DIR && !self.is_unfinished(pointed) {
            let mut unfinished = vec![];
            for listed in self.listing(Reach::OutsideContainers)?.features {
                if listed.id() != pointed.id() && self.may_be_unfinished(&listed) {
                    unfinished.push(listed.label());
                }
            }
            if !unfinished.is_empty() {
                cx.warn(format!(
                    "the current feature, {}, is finished; {}; name one, or run: {UNSELECT}",
                    pointed.id(),
                    text::choices("unfinished", unfinished)
                ));
            }
        }
        Ok(())
    }

    /// What to say if the git branch names another feature than the pointer does.
    fn contradiction(&self, pointed: &Feature) -> Result<Option<String>> {
        let id = pointed.id();
        Ok(self.branch_feature()?.filter(|other| *other != id).map(|other| {
            format!(
                "the git branch names feature {other}, but the current feature is {id}; name the feature, or follow the branch with: {UNSELECT}"
            )
        }))
    }

    /// What to say if the main worktree has the feature at `pointed`, which this one lacks.
    fn lack_of(&self, pointed: &Path) -> Result<Option<String>> {
        let (name, main) = (self.relative(pointed), self.root.dir_in_main().unwrap_or_default());
        if !input::exists(&main.join(name))? {
            return Ok(None);
        }
        let branch = WorkTree::find(&main)?.map(|tree| tree.try_branch()).transpose()?.flatten();
        let remedy = branch.map_or("merge that commit".into(), |branch| {
            format!("run: git merge --no-edit {}", text::shell_word(&branch))
        });
        Ok(Some(format!(
            "the main worktree's current feature, {}, is not in this worktree; name another or, once it is committed there, {remedy}",
            name.display()
        )))
    }

    /// In a linked worktree, where the main one's current feature is or would be in this one.
    fn main_pointer(&self) -> Result<Option<PathBuf>> {
        self.root.dir_in_main().map_or(Ok(None), |main| self.pointer_in(&main))
    }

    fn absence_of(&self, feature: &Feature) -> String {
        let named_by = match feature.source {
            Source::Pointer => format!(
                ", where {} points ('spec-docs FEATURE --select' moves it, and '{UNSELECT}' removes it)",
                self.pointer_file().display()
            ),
            Source::Env => format!(", which {FEATURE_DIRECTORY_VARIABLE} names"),
            _ => String::new(),
        };
        let moved = self
            .moved_to(&feature.id())
            .map(|path| format!("; it was moved to {}", path.display()));
        format!("no feature at {}{named_by}{}", feature.path.display(), moved.unwrap_or_default())
    }

    fn at_path(&self, path: &Path, source: Source, origin: Origin) -> Result<Feature> {
        Ok(Feature { source, origin, ..self.feature_at(without_dots(&self.root.dir.join(path))?) })
    }

    fn in_specs(&self, path: &Path, source: Source) -> Result<Feature> {
        self.at_path(&self.specs()?.join(path), source, self.specs_origin())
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
        if !input::exists(&path)?
            && let Some(path) = self.named(operand)?
        {
            return self.in_specs(&path, Source::Argument);
        }
        match self.enclosing(&path)? {
            Some(path) => self.at_path(&path, Source::Argument, Origin::Typed),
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
            return self.at_path(Path::new(&dir), Source::Record, Origin::Derived).map(Some);
        }
        if let Some(id) = cx.given(key::FEATURE_ID)? {
            // The file tells features of one name apart, and shows the layout and the package.
            if let Some(file) = cx.given(key::FEATURE_FILE)? {
                let feature = self.at_path(Path::new(&file), Source::Record, Origin::Derived)?;
                if feature.id() == id {
                    return Ok(Some(feature));
                }
            }
            return self.by_name(&id, Source::Record).map(Some);
        }
        if let Some(dir) = input::env(FEATURE_DIRECTORY_VARIABLE) {
            return self.at_path(Path::new(&dir), Source::Env, Origin::Typed).map(Some);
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
        if self.layout.shape() == Shape::OnlyFile {
            return self.in_specs(self.layout.tasks.entry.as_ref(), Source::Only);
        }
        if let Some(dir) = self.pointer()? {
            let pointed = self.at_path(&dir, Source::Pointer, Origin::Derived)?;
            // The layout's own tool archives a feature without moving a pointer that is only ours.
            let may_pass_over = self.layout.pointer_dir == LOCAL_DIR && !need.writes();
            if !may_pass_over || self.exists(&pointed)? {
                return Ok(pointed);
            }
            cx.warn_even_on_error(self.absence_of(&pointed));
        }
        if let Some(name) = self.branch_feature()? {
            return self.in_specs(self.layout.tasks.entry_for(&name).as_ref(), Source::Branch);
        }
        if let Some(path) = self.main_pointer()? {
            let pointed = self.at_path(&path, Source::MainPointer, Origin::Derived)?;
            if self.exists(&pointed)? {
                return Ok(pointed);
            }
            self.lack_of(&path)?.into_iter().for_each(|warning| cx.warn_even_on_error(warning));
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
            (last[0].label(), "name the feature, or choose it with: spec-docs FEATURE --select");
        let has_number = |feature: &Listed| feature.stamp.and_then(Stamp::number).is_some();
        if !has_number(last[0]) && features.iter().any(has_number) {
            cx.warn(format!("features have both numbers and dates, and {name}, the latest date, was taken; {advice}"));
        } else if need.writes() {
            let mut others = features.iter().rev().filter(|feature| feature.path != path);
            if let Some(other) = others.find(|other| self.may_be_unfinished(other)) {
                let other = other.label();
                cx.warn(format!("{name} was taken as the latest feature, but {other} is unfinished too; {advice}"));
            }
        }
        self.in_specs(&path, Source::Latest)
    }

    /// The one feature there is, or else the one that is unfinished.
    fn only(&self, features: &[Listed]) -> Result<Feature> {
        let specs = self.specs()?;
        let is_open = |feature: &&Listed| features.len() == 1 || self.may_be_unfinished(feature);
        match features.iter().filter(is_open).collect::<Vec<_>>()[..] {
            [one] => self.in_specs(&one.path, Source::Only),
            [] => {
                let why = match self.root.marker {
                    _ if !features.is_empty() => " (all are finished)",
                    None => " (no .specify, .git or .jj marks a root above)",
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
                let names = several.iter().map(|feature| feature.label());
                Err(error
                    .hint(text::choices("name one of", names))
                    .hint("or choose one with: spec-docs FEATURE --select"))
            }
        }
    }

    pub(crate) fn may_be_unfinished(&self, listed: &Listed) -> bool {
        self.listed(listed).map_or(true, |feature| self.is_unfinished(&feature))
    }

    /// The feature that the checked-out branch, or its part after the last `/`, is named after.
    fn branch_feature(&self) -> Result<Option<String>> {
        let Some(tree) = self.root.work_tree() else { return Ok(None) };
        let Some(branch) = tree.try_branch()? else { return Ok(None) };
        let name = branch.rsplit('/').next().unwrap_or_default();
        Ok(self.has_feature(name)?.then(|| name.to_owned()))
    }
}
