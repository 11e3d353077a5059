//! `--get` and `--list`.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use shared::{Context, Error, Record, Reply, Result, Rows, input, record};

use crate::marker::Block;
use crate::merge;
use crate::outline::Document;

pub fn get(file: &Path, block: &Block, cx: &mut Context) -> Result<Reply> {
    let bytes = input::read_document(file)?;
    let outline =
        merge::find(Document::of(&bytes, file, block), block).map_err(|e| e.at(file.display()))?;
    let region =
        outline.block.ok_or_else(|| Error::no(format!("{} has no {block}", file.display())))?;
    let text = input::plain(&bytes[region.body()]);
    if text.to_str().is_err() {
        cx.warn_of_encoding(&bytes, file);
    }
    // `-r` and a merge both put the last line's ending back, unless that line is blank.
    let text = text
        .strip_suffix(b"\n")
        .filter(|rest| !rest.is_empty() && !rest.ends_with(b"\n"))
        .unwrap_or(&text);
    Ok(Reply::new(record! { "FILE" => record::path(file)?, "MARKDOWN" => text.to_str_lossy() }))
}

pub fn list<'a>(
    files: impl Iterator<Item = &'a PathBuf>,
    block: &Block,
    cx: &mut Context,
) -> Result<Reply> {
    let mut blocks = Rows::default();
    for file in files {
        let (bytes, path, mut pairs) = (input::read_document(file)?, record::path(file)?, vec![]);
        let lone = Document::of(&bytes, file, block)
            .pairs(0..bytes.len(), |name, begin, end| pairs.push((begin, end.number, name)));
        for (line, name) in lone {
            cx.warn(format!("{}: line {line}: a marker of {name} has no partner", file.display()));
        }
        pairs.sort_by_key(|(begin, ..)| *begin);
        for (begin, end, name) in pairs {
            blocks.push(&record! {
                "NAME" => name.0.to_str_lossy(),
                "MANUAL" => name.is_manual(),
                "BEGIN_LINE" => begin,
                "END_LINE" => end,
                "FILE" => path.clone(),
            });
        }
    }
    Ok(Reply::new(Record::new()).with_rows("BLOCKS", blocks))
}
