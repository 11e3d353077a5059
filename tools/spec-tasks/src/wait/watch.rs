//! Sleeping between rounds. A look at a few files costs far less than a question to git.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use base::Result;
use frame::platform::FileId;
use frame::{Context, input};

const PAUSE: Duration = Duration::from_millis(250);

/// Enough about a file to tell that it has changed; `None` if it cannot be seen.
type Stamp = Option<(FileId, u64, Option<SystemTime>)>;

/// What a round that ended in `wait` rests on.
pub struct Grounds {
    pub files: Vec<PathBuf>,
    /// In how many seconds the first of what is awaited expires.
    pub expiry: Option<u64>,
}

pub struct Watch {
    start: Instant,
    patience: Duration,
    files: Vec<PathBuf>,
    /// Those of `files`, from before the last round began.
    stamps: Vec<Stamp>,
    /// Set by a round that ends in `wait`.
    pub(super) grounds: Option<Grounds>,
}

impl Watch {
    /// For a call that may wait this many seconds.
    pub fn new(seconds: u64) -> Self {
        let patience = Duration::from_secs(seconds);
        Self { start: Instant::now(), patience, files: vec![], stamps: vec![], grounds: None }
    }

    fn look(&self) -> Vec<Stamp> {
        let stamp = |file: &PathBuf| {
            let meta = input::metadata(file).ok()??;
            Some((FileId::of(&meta), meta.len(), meta.modified().ok()))
        };
        self.files.iter().map(stamp).collect()
    }

    /// Says whether there is to be another round. If so, it first saves the changes of the last,
    /// lets go of the locks, and sleeps until that round may end otherwise.
    pub fn sleep(&mut self, cx: &mut Context) -> Result<bool> {
        let now = self.start.elapsed();
        let Some(grounds) = self.grounds.take().filter(|_| now < self.patience) else {
            return Ok(false);
        };
        cx.commit_so_far()?;
        let expiry = grounds.expiry.map(|seconds| now.saturating_add(Duration::from_secs(seconds)));
        let end = expiry.map_or(self.patience, |expiry| expiry.min(self.patience));
        // A file that was not watched may have changed during the round, so there is another at once.
        let is_watched = self.files == grounds.files;
        self.files = grounds.files;
        let before = std::mem::take(&mut self.stamps);
        loop {
            self.stamps = self.look();
            let left = end.saturating_sub(self.start.elapsed());
            if !is_watched || self.stamps != before || left.is_zero() {
                return Ok(true);
            }
            std::thread::sleep(left.min(PAUSE));
        }
    }
}
