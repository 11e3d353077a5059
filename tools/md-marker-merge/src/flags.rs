//! The flags, which messages name too.

use frame::Flag;

pub const BLOCK: Flag = Flag::value("block", "NAME", "The block to work on (default GENERATED)");
pub const AFTER: Flag =
    Flag::value("after", "HEADING", "Put a new block in the section with this heading");
pub const BEGIN: Flag =
    Flag::value("begin", "LINE", "Another start marker, for other kinds of file");
pub const END: Flag = Flag::value("end", "LINE", "The end marker that goes with --begin");
pub const WHOLE: Flag = Flag::switch("whole", "Replace the whole file but for its manual regions");
pub const FROM: Flag =
    Flag::value("from", "PATH", "Read the new text from a file, not standard input");
pub const KEY: Flag =
    Flag::value("key", "KEY", "Take the text from this key of a record (default MARKDOWN)");
pub const LITERAL: Flag =
    Flag::switch("literal", "Take the input as text even if it is a JSON object");
pub const FENCE: Flag = Flag::value("fence", "LANG", "Wrap the text in a code fence");
pub const CHECK: Flag = Flag::switch("check", "Write nothing; exit 1 if a file would change");
pub const STDOUT: Flag = Flag::switch("stdout", "Write nothing; print the merged file");
pub const GET: Flag = Flag::switch("get", "Give the block's text as MARKDOWN");
pub const LIST: Flag = Flag::switch("list", "List the blocks");
pub const REMOVE: Flag = Flag::switch("remove", "Delete the block, keeping its manual regions");
pub const MAX_LINES: Flag =
    Flag::value("max-lines", "N", "Exit 1 if a file would be longer than N lines");
pub const AT_ROOT: Flag = Flag::switch("at-root", "Take each FILE from the project root");
