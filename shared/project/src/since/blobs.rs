//! Reading files as they were, from one `git cat-file --batch` that is started when first needed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Child;
use std::sync::{Mutex, PoisonError};

use base::{Error, MAX_BYTES, Result, encoding, too_large};

use super::changes::Blob;
use super::merge_base::MergeBase;

#[derive(Default)]
pub struct Blobs {
    git: Mutex<Option<Child>>,
}

enum Answer {
    Bytes(Vec<u8>),
    TooLarge,
    Missing,
}

impl Blobs {
    /// The text of `blob`, which was at `path`.
    pub fn read(&self, base: &MergeBase, blob: &Blob, path: &Path) -> Result<Vec<u8>> {
        let mut running = self.git.lock().unwrap_or_else(PoisonError::into_inner);
        let git = match &mut *running {
            Some(git) => git,
            none => none.insert(base.git().spawn(&["cat-file", "--batch", "--follow-symlinks"])?),
        };
        // Git follows a link only if it is asked for by its path.
        let by_path = || format!("{}:{}", base.commit, base.name_of(path).display());
        let name = if blob.is_link { by_path().replace('\n', " ") } else { blob.id.clone() };
        let bytes = match ask(git, &name).map_err(|e| Error::io("run", Path::new("git"), e))? {
            Answer::Bytes(bytes) => bytes,
            Answer::TooLarge => return Err(too_large()),
            Answer::Missing if blob.is_link => {
                return Err(Error::bad("a link to no file of the repository"));
            }
            Answer::Missing => {
                return Err(Error::bad("this clone lacks its bytes")
                    .hint(format!("git show {:.12} fetches them", blob.id)));
            }
        };
        encoding::check_lines(&bytes)?;
        Ok(bytes)
    }
}

/// Git answers `NAME missing`, or else a line that ends in a size, that many bytes, and a newline.
fn ask(git: &mut Child, name: &str) -> io::Result<Answer> {
    let (Some(stdin), Some(stdout)) = (&mut git.stdin, &mut git.stdout) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    stdin.write_all(format!("{name}\n").as_bytes())?;
    let (mut answer, mut header) = (BufReader::new(stdout), String::new());
    answer.read_line(&mut header)?;
    let size = header.split_whitespace().last().and_then(|size| size.parse::<u64>().ok());
    let Some(size) = size else { return Ok(Answer::Missing) };
    if size > MAX_BYTES || !header.contains(" blob ") {
        io::copy(&mut answer.take(size + 1), &mut io::sink())?;
        return Ok(if size > MAX_BYTES { Answer::TooLarge } else { Answer::Missing });
    }
    let mut bytes = vec![0; size as usize + 1];
    answer.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(Answer::Bytes(bytes))
}

impl Drop for Blobs {
    fn drop(&mut self) {
        if let Ok(Some(git)) = self.git.get_mut() {
            // This closes its input, which ends it.
            _ = git.wait();
        }
    }
}
