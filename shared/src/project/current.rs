//! Choosing the feature that a command works on, and the pointer that remembers one.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::boundary::tidy;
use super::features::is_feature;
use super::{CORE_DOCS, Listed, Origin, Project, Stamp, WorkTree, absolute, features};
use crate::{Context, Error, Result, input, json, record, text};

const POINTER_KEY: &str = "feature_directory";

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Argument,
    Record,
    Env,
    Pointer,
    Latest,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Argument => "argument",
            Self::Record => "record",
            Self::Env => "env",
            Self::Pointer => "pointer",
            Self::Latest => "latest",
        }
    }
}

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

pub struct Feature {
    pub dir: PathBuf,
    pub source: Source,
    pub origin: Origin,
}

impl Feature {
    pub fn id(&self) -> String {
        self.dir.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Project {
    /// The feature that `operand` names, or else the current one.
    pub fn feature(&self, cx: &mut Context, operand: Option<&str>, need: Need) -> Result<Feature> {
        if operand.is_none() && !cx.names_feature()? && cx.unread_pipe() {
            let doubt = "standard input is a pipe that was not read";
            if matches!(need, Need::Write | Need::Create) {
                let hint = "add - to take the feature from it, or name the feature";
                return Err(Error::bad(format!("will not write to the current feature: {doubt}"))
                    .hint(hint));
            }
            cx.warn(format!("{doubt}, so the current feature is used; add - to read it"));
        }
        let feature = self.choose(cx, operand)?;
        if !input::is_dir(&feature.dir)? {
            let named_by = match feature.source {
                Source::Pointer => {
                    ", where .specify/feature.json points ('spec-docs FEATURE --select' moves it)"
                }
                Source::Env => ", which SPECIFY_FEATURE_DIRECTORY names",
                _ => "",
            };
            let doubt = format!("no feature at {}{named_by}", feature.dir.display());
            match need {
                Need::Paths => cx.warn(doubt),
                // A stale pointer must not bring a deleted feature back.
                Need::Create if feature.source != Source::Pointer => {}
                _ => return Err(no_match(doubt, &features(&self.specs)?)),
            }
        }
        if matches!(feature.source, Source::Pointer | Source::Latest)
            && let Some(other) = self.branch_feature().filter(|other| *other != feature.id())
        {
            cx.warn(format!(
                "the git branch names feature {other}, but the current feature is {}",
                feature.id()
            ));
        }
        Ok(feature)
    }

    fn choose(&self, cx: &mut Context, operand: Option<&str>) -> Result<Feature> {
        let at = |path: &Path, source, origin| Feature {
            dir: tidy(&self.root.dir.join(path)),
            source,
            origin,
        };
        let listed = |path: &Path, source| Feature {
            dir: self.specs.join(path),
            source,
            origin: self.specs_origin,
        };
        let named = |name: &str, source| match self.named(name)? {
            Some(path) => Ok(listed(&path, source)),
            None => Err(no_match(format!("no feature matches '{name}'"), &features(&self.specs)?)),
        };
        if let Some(operand) = operand {
            if !operand.contains('/') && !matches!(operand, "." | "..") {
                return named(operand, Source::Argument);
            }
            let path = absolute(Path::new(operand))?;
            // Messages list a feature in a container as `archive/009-old`.
            if !path.exists()
                && let Some(path) = self.named(operand)?
            {
                return Ok(listed(&path, Source::Argument));
            }
            return match self.enclosing(&path)? {
                Some(dir) => Ok(at(dir, Source::Argument, Origin::Typed)),
                None => Err(no_match(
                    format!("{} is not a feature", path.display()),
                    &features(&self.specs)?,
                )),
            };
        }
        if let Some(dir) = cx.given("FEATURE_DIR")? {
            if dir.is_empty() {
                return Err(Error::bad("standard input: FEATURE_DIR is empty"));
            }
            return Ok(at(Path::new(&dir), Source::Record, Origin::Derived));
        }
        if let Some(id) = cx.given("FEATURE_ID")? {
            return named(&id, Source::Record);
        }
        if let Some(dir) = input::env("SPECIFY_FEATURE_DIRECTORY") {
            return Ok(at(Path::new(&dir), Source::Env, Origin::Typed));
        }
        if let Some(label) = input::env("SPECIFY_FEATURE") {
            let label = label.to_string_lossy();
            // Spec Kit also sets this to a mere branch name.
            if self.named(&label)?.is_some() || self.pointer()?.is_none() {
                return named(&label, Source::Env).map_err(|e| e.at("SPECIFY_FEATURE"));
            }
            cx.warn(format!(
                "SPECIFY_FEATURE '{label}' matches no feature, so feature.json is used"
            ));
        }
        if let Some(dir) = self.pointer()? {
            return Ok(at(&dir, Source::Pointer, Origin::Derived));
        }
        Ok(listed(&self.latest()?, Source::Latest))
    }

    /// The feature that a typed path means: the one it lies in or else, as Spec Kit lets a feature
    /// be anywhere, the directory itself, unless that holds other features.
    fn enclosing<'p>(&self, path: &'p Path) -> Result<Option<&'p Path>> {
        let is_doc = CORE_DOCS.iter().any(|doc| path.ends_with(doc));
        let path = path.parent().filter(|_| is_doc).unwrap_or(path);
        let Some(meta) = input::metadata(path)? else { return Ok(Some(path)) };
        let below_specs =
            path.ancestors().take_while(|dir| dir.starts_with(&self.specs) && *dir != self.specs);
        for dir in below_specs.filter(|dir| dir.is_dir()) {
            if let Some((parent, name)) = dir.parent().zip(dir.file_name())
                && is_feature(parent, name)?
            {
                return Ok(Some(dir));
            }
        }
        let is_container = self.specs.starts_with(path)
            || meta.is_dir() && path.starts_with(&self.specs) && !features(path)?.is_empty();
        Ok((meta.is_dir() && !is_container).then_some(path))
    }

    /// The one feature with this name, number or slug.
    fn named(&self, name: &str) -> Result<Option<PathBuf>> {
        let name = name.trim_end_matches('/');
        let number = name.parse::<u32>().ok();
        let plain =
            number.is_none() && !name.is_empty() && !name.starts_with('.') && !name.contains('/');
        if plain
            && input::is_dir(&self.specs.join(name))?
            && is_feature(&self.specs, name.as_ref())?
        {
            return Ok(Some(name.into()));
        }
        let all = features(&self.specs)?;
        let tests: [&dyn Fn(&Listed) -> bool; 4] = [
            &|f| number.is_some() && f.stamp.and_then(Stamp::number) == number,
            &|f| f.path == Path::new(name) || f.id() == name,
            &|f| {
                Stamp::split(f.id().as_bytes()).is_some_and(|(_, slug)| {
                    !slug.is_empty() && slug.eq_ignore_ascii_case(name.as_bytes())
                })
            },
            // A ticket or a timestamp, in place of a number.
            &|f| {
                name.ends_with(|c: char| c.is_ascii_digit())
                    && number.is_none()
                    && f.id().strip_prefix(name).is_some_and(|rest| rest.starts_with(['-', '_']))
            },
        ];
        for test in tests {
            let matches: Vec<_> = all.iter().filter(|feature| test(feature)).collect();
            if !matches.is_empty() {
                return only(&matches, &format!("'{name}' matches several features")).map(Some);
            }
        }
        Ok(None)
    }

    fn latest(&self) -> Result<PathBuf> {
        let all = features(&self.specs)?;
        let stamped =
            || all.iter().filter(|feature| !feature.in_container && feature.stamp.is_some());
        let number = |feature: &Listed| feature.stamp.and_then(Stamp::number);
        let highest = stamped().filter_map(number).max();
        let newest =
            stamped().filter(|feature| number(feature).is_none()).filter_map(|f| f.stamp).max();
        let last: Vec<_> = stamped()
            .filter(|f| highest.is_some() && number(f) == highest || f.stamp == newest)
            .collect();
        if last.is_empty() {
            let rootless = if self.root.marker.is_none() {
                " (no .specify or .git marks a root above)"
            } else {
                ""
            };
            return Err(no_match(
                format!("no current feature in {}{rootless}", self.specs.display()),
                &all,
            ));
        }
        only(&last, "no one feature is the latest")
    }

    /// The feature that the checked-out branch is named after.
    fn branch_feature(&self) -> Option<String> {
        let branch = WorkTree::around(&self.root.dir)?.branch()?;
        let name = branch.file_name()?;
        let exists = self.specs.join(name).is_dir() && is_feature(&self.specs, name).ok()?;
        exists.then(|| name.to_string_lossy().into_owned())
    }

    fn pointer_file(&self) -> PathBuf {
        self.specify_dir().join("feature.json")
    }

    /// The directory that `.specify/feature.json` names, from the root.
    pub fn pointer(&self) -> Result<Option<PathBuf>> {
        let file = self.pointer_file();
        match json::try_read(&file)?.as_ref().and_then(|pointer| pointer.get(POINTER_KEY)) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(dir)) => {
                Ok((!dir.is_empty()).then(|| dir.replace('\\', "/").into()))
            }
            Some(_) => Err(Error::bad(format!("{POINTER_KEY} must be a path")).at(file.display())),
        }
    }

    /// Where the pointer is written. Its directory must be locked before `repointed` reads it.
    pub fn pointer_target(&self) -> Result<PathBuf> {
        self.root.boundary().target(&self.pointer_file(), Origin::Derived)
    }

    /// The pointer's new content, if pointing it at `dir` changes it. All else in it is kept.
    pub fn repointed(&self, target: &Path, dir: &Path) -> Result<Option<Vec<u8>>> {
        let old = input::try_read(target)?.unwrap_or(b"{}\n".into());
        let mut pointer =
            json::object(&old).map_err(|e| e.at(target.display()).hint("mend or delete it"))?;
        let value = record::path(self.relative(dir))?;
        let (bom, ending) = (&old[..input::bom_len(&old)], &old[old.trim_ascii_end().len()..]);
        let changed = pointer.insert(POINTER_KEY.into(), value.clone()) != Some(value);
        Ok(changed.then(|| [bom, json::line(pointer).trim_ascii_end(), ending].concat()))
    }
}

fn no_match(what: String, all: &[Listed]) -> Error {
    if all.is_empty() {
        return Error::no(what).hint("start one with: spec-slug WORDS | spec-next-id --create");
    }
    Error::no(what).hint(text::choices("features", all.iter().rev().map(|f| f.path.display())))
}

fn only(matches: &[&Listed], doubt: &str) -> Result<PathBuf> {
    match matches {
        [one] => Ok(one.path.clone()),
        _ => Err(Error::bad(doubt)
            .hint(text::choices("name one of", matches.iter().map(|f| f.path.display())))),
    }
}
