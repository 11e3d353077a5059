//! The one reader of Markdown: [`Lines`], then the code fences of [`Reader`], then the [`Prose`]
//! between them, and its [`Blocks`].
//!
//! It reads as a model would where that differs from CommonMark: a fence opens at any indentation
//! and after an XML tag. All of it is a pure function of bytes, in linear time.
#![doc(hidden)]

mod block;
mod conflict;
mod escape;
mod fence;
mod field;
mod line;
mod prose;
mod syntax;

use std::path::{Path, PathBuf};

use base::word::is_one_of;

pub use block::{Block, Blocks, Kind, without_bullets};
pub use conflict::{ConflictMarker, MarkerKind};
pub use escape::{Place, escape, escape_pipes, unescape, unescape_pipes};
pub use fence::{Fence, Item, Reader, fence_for};
pub use field::Field;
pub use line::{Line, Lines};
pub use prose::{Prose, ProseLine};
pub use syntax::{code_span, heading, list_item, table_cells, unquote};

/// Whether a file's name says that it is Markdown.
pub fn is_markdown(file: &Path) -> bool {
    let known = ["md", "markdown", "mdc", "mdx"];
    file.extension().is_some_and(|ext| known.iter().any(|known| ext.eq_ignore_ascii_case(known)))
}

/// `CLAUDE.md` for `CLAUDE.md.template`; `None` if the name is not that of a template.
pub fn without_template_extension(file: &Path) -> Option<PathBuf> {
    let extension = file.extension()?.as_encoded_bytes().to_ascii_lowercase();
    is_one_of(&extension, "example hbs in j2 jinja template tmpl tpl")
        .then(|| file.with_extension(""))
}
