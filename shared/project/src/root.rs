//! Finding the project root.

use std::fs;
use std::path::{Path, PathBuf};

use base::{Error, Result, record};
use frame::{Boundary, Context, Flag, input, key, paths};

use crate::layout::{SETTINGS_FILE, spec_kit};
use crate::markers::{self, USUAL_MARKERS, marker_in};
use crate::{Layout, WorkTree, flag};

#[derive(Clone)]
pub struct Root {
    /// Absolute, and free of links.
    pub dir: PathBuf,
    pub marker: Option<String>,
    /// Whether a flag or the environment named the root outright.
    pub pinned: bool,
    allow_outside: bool,
    work_tree: Option<WorkTree>,
}

impl Root {
    pub fn find(cx: &mut Context) -> Result<Self> {
        Self::find_marked(cx, &USUAL_MARKERS)
    }

    pub fn find_marked(cx: &mut Context, markers: &[&str]) -> Result<Self> {
        let root = match named(cx)? {
            Some(named) => Self::at_named(named, markers, cx)?,
            None => Self::above_start(|dir| marker_in(dir, markers), cx)?,
        };
        // The next stage must be told of the root that was used, not the one that was offered.
        if let Some(offered) = cx.record.get_mut(key::REPO_ROOT) {
            *offered = record::path(&root.dir)?;
        }
        Ok(root)
    }

    /// The root of the project that `file`, a path free of links, is in. Without a marker, that
    /// is the directory which has the specs directory around `file`, or else the file's own.
    pub fn of_file(file: &Path, cx: &Context) -> Result<Self> {
        let dir = markers::root_around(file)?
            .or_else(|| Layout::project_around(file).map(|(_, dir)| dir));
        let dir = dir.or(file.parent()).unwrap_or(file);
        Self::new(dir.to_owned(), marker_in(dir, &USUAL_MARKERS)?, cx)
    }

    /// The package below this root that holds `file` and has settings of its own.
    pub(crate) fn package_with(&self, file: &Path, cx: &Context) -> Result<Option<Self>> {
        let is_below = |dir: &&Path| !self.pinned && dir.starts_with(&self.dir) && *dir != self.dir;
        for dir in file.ancestors().skip(1).take_while(is_below) {
            if !dir.ends_with(spec_kit::DIR) && input::is_file(&dir.join(SETTINGS_FILE))? {
                return Self::new(dir.to_owned(), None, cx).map(Some);
            }
        }
        Ok(None)
    }

    /// The root that releases up to 1.1.0 found from the working directory, if that is another:
    /// they stopped at an empty `.git`, and went past `.jj`. What they stored is still there.
    pub fn former(&self, cx: &Context) -> Result<Option<Self>> {
        if self.pinned {
            return Ok(None);
        }
        let former = Self::above_start(markers::former_marker_in, cx)?;
        let is_for_this_root = || -> Result<bool> {
            // A record may have named the root of quite another project.
            Ok(Self::above_start(|dir| marker_in(dir, &USUAL_MARKERS), cx)?.dir == self.dir)
        };
        let differs = former.dir != self.dir || former.marker.is_some() != self.marker.is_some();
        Ok((differs && is_for_this_root()?).then_some(former))
    }

    fn new(dir: PathBuf, marker: Option<&str>, cx: &Context) -> Result<Self> {
        Ok(Self {
            work_tree: WorkTree::find(&dir)?,
            dir,
            marker: marker.map(str::to_owned),
            pinned: false,
            allow_outside: cx.args.has(flag::ALLOW_OUTSIDE),
        })
    }

    fn at_named(named_root: NamedRoot, markers: &[&str], cx: &Context) -> Result<Self> {
        let NamedRoot { source, dir: ref named, pinned } = named_root;
        let dir = fs::canonicalize(named).map_err(|e| Error::io("open", named, e).at(source))?;
        if !input::is_dir(&dir)? {
            return Err(Error::bad(format!("{} is not a directory", named.display())).at(source));
        }
        let marker = marker_in(&dir, markers)?;
        if !pinned && !cx.args.has(flag::ALLOW_OUTSIDE) && marker.is_none() {
            for above in dir.ancestors() {
                if paths::is_in_dot_git(above) || paths::holds_repository(above)? {
                    return Err(Error::bad(format!("{source} {} is inside .git", dir.display()))
                        .hint("pass --allow-outside if that is meant"));
                }
            }
        }
        Ok(Self { pinned, ..Self::new(dir, marker, cx)? })
    }

    fn above_start<'m>(
        marker_in: impl Fn(&Path) -> Result<Option<&'m str>>,
        cx: &Context,
    ) -> Result<Self> {
        let start = paths::working_dir()?;
        // After `cd p/specs`, where `specs` is a link into another repository, the project is `p`.
        let through_links = input::env("PWD").map(PathBuf::from).filter(|typed| {
            *typed != start
                && typed.is_absolute()
                && fs::canonicalize(typed).is_ok_and(|dir| dir == start)
        });
        for dir in through_links.iter().flat_map(|typed| typed.ancestors()) {
            if let Some(marker) = marker_in(dir)?
                && let Some(dir) = input::real_path(dir)?
                && !markers::is_home(&dir)?
            {
                return Self::new(dir, Some(marker), cx);
            }
        }
        for dir in start.ancestors() {
            let marker = marker_in(dir)?;
            if marker.is_some() && (dir == start || !markers::is_home(dir)?) {
                return Self::new(dir.to_owned(), marker, cx);
            }
        }
        Self::new(start, None, cx)
    }

    pub fn boundary(&self) -> Boundary {
        self.boundary_at(&self.dir)
    }

    /// The same guard for writes, drawn around another directory that is free of links.
    pub fn boundary_at(&self, dir: &Path) -> Boundary {
        Boundary::new(dir, self.allow_outside, markers::root_around)
    }

    pub fn work_tree(&self) -> Option<WorkTree> {
        self.work_tree.clone()
    }

    /// Where this project's root is in `other`, another work tree of the repository of `own`.
    pub fn dir_in(&self, own: &WorkTree, other: &WorkTree) -> PathBuf {
        other
            .top
            .join(self.dir.strip_prefix(&own.top).unwrap_or(Path::new("")))
            .components()
            .collect()
    }

    /// In a linked work tree, this project's root in the main one.
    pub fn dir_in_main(&self) -> Option<PathBuf> {
        let own = self.work_tree()?;
        Some(self.dir_in(&own, &own.main()?))
    }

    /// This project's root in the work trees that keep what all of them share: the main one or,
    /// where the repository is bare and so has none, each of the others.
    pub fn shared_dirs(&self) -> Vec<PathBuf> {
        match &self.work_tree {
            Some(own) if own.is_bare() => {
                own.others().iter().map(|other| self.dir_in(own, other)).collect()
            }
            _ => self.dir_in_main().into_iter().collect(),
        }
    }

    /// A string, as Spec Kit's scripts have it.
    pub fn has_git(&self) -> &'static str {
        if self.work_tree.is_some() { "true" } else { "false" }
    }
}

/// A root that was named outright.
struct NamedRoot {
    /// The flag, key or variable that named it.
    source: &'static str,
    dir: PathBuf,
    /// Whether a person chose it, and not an earlier stage of the pipeline.
    pinned: bool,
}

fn named(cx: &Context) -> Result<Option<NamedRoot>> {
    if let Some(dir) = cx.args.path(flag::ROOT)? {
        return Ok(Some(NamedRoot { source: "--root", dir, pinned: true }));
    }
    if cx.args.has(Flag::DIRECTORY) {
        return Ok(None);
    }
    if let Some(dir) = cx.given(key::REPO_ROOT)? {
        return Ok(Some(NamedRoot { source: key::REPO_ROOT, dir: dir.into(), pinned: false }));
    }
    let from_variable =
        |source| Some(NamedRoot { source, dir: input::env(source)?.into(), pinned: true });
    Ok(spec_kit::ROOT_VARIABLES.into_iter().find_map(from_variable))
}
