//! `--resolve`: settling the conflicts in documents, and saying which are left.

use base::{Record, Result, record, text};
use frame::{Context, Reply, Rows, key};

use crate::document::Document;
use crate::resolve::resolve;

const CONFLICTS: &str = "CONFLICTS";

#[derive(Default)]
pub struct Conflicts {
    settled: usize,
    left: Rows,
    left_count: usize,
    /// The file and line of the first that is left.
    first_left: Option<String>,
}

impl Conflicts {
    pub fn settle(documents: &mut [Document]) -> Result<Self> {
        let mut conflicts = Self::default();
        for document in documents {
            let resolution =
                resolve(&document.bytes).map_err(|error| error.at(document.path.display()))?;
            let file = record::path(&frame::paths::absolute(&document.path)?)?;
            for &line in &resolution.left {
                conflicts.left.push(&record! { key::FILE => file.clone(), key::LINE => line });
                conflicts
                    .first_left
                    .get_or_insert_with(|| format!("{}: line {line}", document.path.display()));
            }
            conflicts.left_count += resolution.left.len();
            conflicts.settled += resolution.settled;
            if resolution.settled > 0 {
                document.edit(resolution.bytes);
            }
        }
        Ok(conflicts)
    }

    pub fn are_all_settled(&self) -> bool {
        self.left_count == 0
    }

    pub fn keys(&self) -> Record {
        record! {
            key::CHANGED => self.settled > 0,
            "RESOLVED_COUNT" => self.settled,
            CONFLICTS => Vec::<Record>::new(),
        }
    }

    /// The reply while some are left. It has no counts, since those would take in both sides.
    pub fn reply(self, keys: Record, cx: &Context) -> Reply {
        let (place, left) =
            (self.first_left.unwrap_or_default(), text::count(self.left_count, "conflict"));
        Reply::new(keys)
            .with_rows(CONFLICTS, self.left)
            .with_text(cx, || format!("{} settled, {} left\n", self.settled, self.left_count))
            .check(false, || {
                format!("{place}: the sides differ in more than ticks; settle {left} by hand")
            })
    }
}
