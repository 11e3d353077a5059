//! The one reader of Markdown: lines, code fences, and the prose between them.
//!
//! It reads as a model would where that differs from CommonMark: a fence opens at any indentation
//! and after an XML tag. All of it is a pure function of bytes, in linear time.

mod fence;
mod line;
mod prose;
mod syntax;

pub use fence::{Fence, Item, Reader, fence_for};
pub use line::{Line, Lines};
pub use prose::{Prose, ProseLine};
pub use syntax::{code_span, heading, list_item, table_cells, unquote};

/// Whether a file's name says that it is Markdown.
pub fn is_markdown(file: &std::path::Path) -> bool {
    let known = ["md", "markdown", "mdc", "mdx"];
    file.extension().is_some_and(|ext| known.iter().any(|known| ext.eq_ignore_ascii_case(known)))
}
