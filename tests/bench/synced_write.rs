//! The least that a safe write can cost: copy FROM to a temporary file, sync it, rename it to TO.

use std::fs::{self, File};
use std::io::{self, Write};

fn main() -> io::Result<()> {
    let [_, from, to] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err(io::Error::other("usage: synced-write FROM TO"));
    };
    let temporary = format!("{to}.tmp");
    let mut file = File::create(&temporary)?;
    file.write_all(&fs::read(from)?)?;
    file.sync_all()?;
    fs::rename(temporary, to)
}
