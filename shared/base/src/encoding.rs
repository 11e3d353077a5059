//! How text was saved: its encoding, its byte order mark and its line ends.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::{Error, Result};

const BOM: &[u8] = b"\xEF\xBB\xBF";

pub fn refuse_utf16(bytes: &[u8]) -> Result<()> {
    match bytes {
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => {
            Err(Error::bad("the text is UTF-16").hint("save it as UTF-8"))
        }
        _ => Ok(()),
    }
}

/// Refuses text that cannot be read a line at a time.
pub fn check_lines(bytes: &[u8]) -> Result<()> {
    refuse_utf16(bytes)?;
    if bytes.find_byte(b'\n').is_none() && bytes.trim_ascii_end().find_byte(b'\r').is_some() {
        return Err(Error::bad("lines end in a bare CR").hint("save it with LF or CRLF"));
    }
    Ok(())
}

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM).unwrap_or(bytes)
}

/// Where the text starts.
pub fn bom_len(bytes: &[u8]) -> usize {
    bytes.len() - without_bom(bytes).len()
}

pub fn is_blank(bytes: &[u8]) -> bool {
    without_bom(bytes).trim_ascii().is_empty()
}

/// The text with no BOM and with LF line ends.
pub fn plain(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = without_bom(bytes);
    if bytes.find_byte(b'\r').is_some() { bytes.replace("\r\n", "\n").into() } else { bytes.into() }
}

pub fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|e| {
        refuse_utf16(bytes).err().unwrap_or_else(|| {
            let line = 1 + bytes[..e.valid_up_to()].find_iter("\n").count();
            Error::bad(format!("line {line} is not UTF-8")).hint("save it as UTF-8")
        })
    })
}

/// Where `part`, which is a slice of `whole`, starts in it. What is trimmed to nothing may point
/// anywhere, and is then taken to be at the end.
pub fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr()).min(whole.len())
}
