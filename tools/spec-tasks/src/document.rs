//! The files that hold task lists: reading them, and ticking them under a lock.

use std::path::{Path, PathBuf};

use shared::project::{Origin, Project};
use shared::tasks::{List, flip};
use shared::{Context, Error, Locked, Result, input};

pub struct Document {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Where to save `bytes`, if they differ from the file's.
    unsaved: Option<Locked>,
}

impl Document {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), bytes, unsaved: None }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, input::read_document(path)?))
    }

    /// Its list. One with conflict markers is refused, since both sides would be counted.
    pub fn parse(&self) -> Result<List<'_>> {
        let list = List::parse(&self.bytes).map_err(|error| error.at(self.path.display()))?;
        match list.conflict() {
            None => Ok(list),
            Some(line) => Err(Error::bad(format!("line {line}: git left a conflict here"))
                .at(self.path.display())
                .hint("spec-tasks --resolve settles one that is only about ticks")),
        }
    }

    /// What may have been misread, each with the name of the file.
    pub fn warnings(&self, list: &List) -> Vec<String> {
        let encoding = input::utf8(&self.bytes).err().map(|error| error.to_string());
        let warnings = encoding.iter().chain(list.warnings());
        warnings.map(|warning| format!("{}: {warning}", self.path.display())).collect()
    }

    /// Its list, with the warnings passed on.
    pub fn list(&self, cx: &mut Context) -> Result<List<'_>> {
        let list = self.parse()?;
        self.warnings(&list).into_iter().for_each(|warning| cx.warn(warning));
        Ok(list)
    }

    /// Hands its bytes to the frame to be written, if they were changed.
    pub fn save(self, cx: &mut Context) {
        if let Some(file) = self.unsaved {
            cx.changes.replace(&file, self.bytes);
        }
    }
}

/// The documents in `files`, as they are once `flips` have been made.
pub fn load(
    project: &Project,
    files: &[PathBuf],
    origin: Origin,
    flips: &[(String, bool)],
    cx: &mut Context,
) -> Result<Vec<Document>> {
    let read = || files.iter().map(|file| Document::read(file)).collect::<Result<Vec<_>>>();
    if flips.is_empty() {
        return read();
    }
    let boundary = project.root.boundary();
    let targets = files.iter().map(|file| boundary.target(file, origin));
    let locked = cx.changes.lock(targets.collect::<Result<_>>()?)?;
    let mut documents = read()?;
    let lists = documents.iter().map(Document::parse).collect::<Result<Vec<_>>>()?;
    let edits = flip::edits(&lists, flips)?;
    drop(lists);
    for ((document, edits), file) in documents.iter_mut().zip(edits).zip(locked) {
        if !edits.is_empty() {
            let flipped = flip::apply(&document.bytes, edits);
            document.bytes = flipped.map_err(|error| error.at(document.path.display()))?;
            document.unsaved = Some(file);
        }
    }
    Ok(documents)
}
