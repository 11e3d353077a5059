//! Finding the OpenSpec schema of a change.
//!
//! ```text
//! openspec/changes/a/.openspec.yaml    "schema: lean", or else
//! openspec/config.yaml                 "schema: lean", or else spec-driven
//! openspec/schemas/lean/schema.yaml    what lean is
//! ```

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base::{Error, Result};
use frame::input;

use crate::layout::openspec::{
    CHANGE_FILE, CONFIG_FILES, DIR, MAIN_SPECS, SCHEMA_FILE, SCHEMAS, USUAL_SCHEMA,
};
use crate::layout::{Layout, OPENSPEC, from_schema};
use crate::yaml::{Document, Node};

/// No file of OpenSpec's settings is nearly this large.
const MAX_BYTES: usize = 1 << 20;

/// The schemas of the OpenSpec project at `base`, each read once.
pub(crate) struct Schemas {
    dir: PathBuf,
    /// Whether the project defines any of its own.
    pub has_own: bool,
    read: Mutex<BTreeMap<(String, bool), Result<&'static Layout>>>,
    /// The change that was last asked about, which one command may do several times.
    last: Mutex<Option<(PathBuf, &'static Layout)>>,
}

impl Schemas {
    pub fn of_project(base: &Path) -> Result<Self> {
        let dir = base.join(DIR);
        Ok(Self {
            has_own: input::is_dir(&dir.join(SCHEMAS))?,
            dir,
            read: Mutex::default(),
            last: Mutex::default(),
        })
    }

    /// The name of the schema that a new change gets.
    pub fn usual_name(&self) -> Result<String> {
        Ok(self.configured("schema")?.unwrap_or(USUAL_SCHEMA.into()))
    }

    pub fn usual(&self) -> Result<&'static Layout> {
        self.named(self.usual_name()?, false)
    }

    pub fn of_change(&self, change: &Path) -> Result<&'static Layout> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, layout)) = last().as_ref().filter(|(known, _)| known == change) {
            return Ok(layout);
        }
        let [name, skips_specs] =
            values(&change.join(CHANGE_FILE), ["schema", "skip_specs"])?.unwrap_or_default();
        let skips_specs = skips_specs.is_some_and(|word| word.eq_ignore_ascii_case("true"));
        let layout = self.named(name.map_or_else(|| self.usual_name(), Ok)?, skips_specs)?;
        *last() = Some((change.to_owned(), layout));
        Ok(layout)
    }

    /// Refuses a project whose changes are kept in a store, which is another directory. OpenSpec
    /// goes there only while the project has no `changes` or `specs`, so none must be made.
    pub fn refuse_store(&self) -> Result<()> {
        if let Some(store) = self.configured("store")?
            && !input::is_dir(&self.dir.join(MAIN_SPECS))?
        {
            let problem =
                format!("its changes are in the store '{store}', and 'store:' is not followed");
            return Err(Error::bad(problem)
                .at(self.dir.display())
                .hint("pass -C with the store's directory"));
        }
        Ok(())
    }

    fn configured(&self, key: &str) -> Result<Option<String>> {
        for name in CONFIG_FILES {
            if let Some([value]) = values(&self.dir.join(name), [key])? {
                return Ok(value);
            }
        }
        Ok(None)
    }

    fn named(&self, name: String, skips_specs: bool) -> Result<&'static Layout> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = read.entry((name, skips_specs));
        entry.or_insert_with_key(|(name, _)| self.read(name, skips_specs)).clone()
    }

    fn read(&self, name: &str, skips_specs: bool) -> Result<&'static Layout> {
        if name.starts_with('.') || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        {
            return Err(Error::bad(format!("'{name}' cannot name a schema")));
        }
        let file = self.dir.join(SCHEMAS).join(name).join(SCHEMA_FILE);
        match if self.has_own { read_small(&file)? } else { None } {
            Some(bytes) => from_schema(name, &bytes, skips_specs).map_err(|e| {
                e.at(format!("the schema '{name}' cannot be followed: {}", file.display()))
            }),
            None if name == USUAL_SCHEMA => Ok(&OPENSPEC),
            None => Err(Error::bad(format!(
                "the schema '{name}' is not in the project, as {}",
                file.display()
            ))
            .hint(format!("copy it there; 'openspec schema which {name}' finds it"))),
        }
    }
}

/// The values of `keys` at the top of a file; `None` if there is no such file.
fn values<const N: usize>(file: &Path, keys: [&str; N]) -> Result<Option<[Option<String>; N]>> {
    let Some(bytes) = read_small(file)? else { return Ok(None) };
    let document = Document::new(&bytes);
    let lines = document.lines();
    let mut values = [const { None }; N];
    let top = Node::top(&lines);
    // A file that does not speak of a key may be in any form.
    for (value, key) in values.iter_mut().zip(keys).filter(|(_, key)| top.mentions(key)) {
        *value = top.get(key).and_then(Node::text).map_err(|e| e.at(file.display()))?;
    }
    Ok(Some(values))
}

fn read_small(file: &Path) -> Result<Option<Vec<u8>>> {
    match input::try_read_text(file)? {
        Some(bytes) if bytes.len() > MAX_BYTES => {
            Err(Error::bad("larger than 1 MiB").at(file.display()))
        }
        bytes => Ok(bytes),
    }
}
