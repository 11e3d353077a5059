//! `--get` and `--list`.

use std::path::Path;

use base::{Error, Record, Result, record};
use bstr::ByteSlice;
use frame::{Context, Reply, Rows, input, key};

use crate::block::Block;
use crate::document::{Document, Pairing, Unpaired};
use crate::files::{File, or_skip};
use crate::merge;
use crate::outline::Outline;
use crate::spacing::Layout;

/// The most blocks that one call lists. Each row holds a path, so rows outweigh their markers.
const MAX_LISTED: usize = 100_000;
/// The most unpaired markers of a file that get a warning each.
const MAX_UNPAIRED_WARNINGS: usize = 100;

pub fn get(file: &Path, block: &Block, cx: &mut Context) -> Result<Reply> {
    let bytes = input::read_document(file)?;
    let document = Document::of_file(&bytes, file, block);
    let outline = Outline::of_file(document, block).map_err(|e| e.at(file.display()))?;
    let Some(region) = outline.block else {
        let error = Error::no(format!("{} has no {block}", file.display()));
        return Err(merge::near_miss(document, block).into_iter().fold(error, Error::hint));
    };
    cx.warn_of(outline.conflict_warning().as_slice(), file);
    let text = Layout::of_block(document, region.start).undo(&bytes[region.body()]);
    if text.to_str().is_err() {
        cx.warn_of_encoding(&bytes, file);
    }
    // `-r` and a merge both put the last line's ending back.
    let text = text.strip_suffix(b"\n").unwrap_or(&text);
    Ok(Reply::new(
        record! { key::FILE => record::path(file)?, key::MARKDOWN => text.to_str_lossy() },
    ))
}

pub fn list(files: &[File], block: &Block, cx: &mut Context) -> Result<Reply> {
    let (mut blocks, mut count, mut missing) = (Rows::default(), 0, vec![]);
    for File { absolute: file, .. } in files {
        let read = record::path(file).and_then(|path| Ok((path, input::try_read_text(file)?)));
        let Some((path, bytes)) = or_skip(read, files, cx)? else { continue };
        let Some(bytes) = bytes else {
            missing.push(format!("{} is missing", file.display()));
            continue;
        };
        let pairing = Document::of_file(&bytes, file, block).pairing();
        let pairing = pairing.map_err(|e| e.at(file.display()));
        let Some(Pairing { pairs, unpaired }) = or_skip(pairing, files, cx)? else { continue };
        warn_of_unpaired_markers(&unpaired, file, cx);
        count += pairs.len();
        if count > MAX_LISTED {
            return Err(Error::bad(format!("more blocks to list than the limit of {MAX_LISTED}")));
        }
        for pair in pairs {
            blocks.push(&record! {
                key::NAME => pair.name.0.to_str_lossy(),
                "MANUAL" => pair.is_certain && pair.name.is_manual(),
                "BEGIN_LINE" => pair.begin_line,
                "END_LINE" => pair.end_line,
                key::FILE => path.clone(),
            });
        }
    }
    if missing.len() == files.len() {
        return Err(Error::no(missing.join("; ")));
    }
    let reply = Reply::new(Record::new()).with_rows("BLOCKS", blocks);
    Ok(reply.check(missing.is_empty(), || missing.join("; ")))
}

fn warn_of_unpaired_markers(unpaired: &[Unpaired], file: &Path, cx: &mut Context) {
    for Unpaired { name, line } in unpaired.iter().take(MAX_UNPAIRED_WARNINGS) {
        cx.warn(format!("{}: line {line}: a marker of {name} has no partner", file.display()));
    }
    if unpaired.len() > MAX_UNPAIRED_WARNINGS {
        cx.warn(format!("{}: in all, {} markers have no partner", file.display(), unpaired.len()));
    }
}
