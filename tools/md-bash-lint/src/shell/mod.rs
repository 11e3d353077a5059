//! A small shell parser: enough to tell commands, comments and constructs apart, and to know when
//! it cannot.
//!
//! # Grammar
//!
//! ```text
//! script      = { statement | comment | blank line }
//! statement   = list NEWLINE { here-document body } | slash command
//! list        = pipeline { ("&&" | "||" | ";" | "&") pipeline }
//! pipeline    = ["!"] command { ("|" | "|&") command }
//! command     = { word | redirection } | ["time"] compound | name "()" compound
//! compound    = "(" list ")" | "{" list "}" | if…fi | while…done | for…done | case…esac
//! redirection = [digits] ("<" | ">" | ">>" | "<<" | "<<<" | ">&" | …) word
//! word        = { text | "\" byte | '…' | $'…' | "…" | expansion | <placeholder> }
//! expansion   = $name | ${…} | $((…)) | $(list) | `list` | <(list) | >(list)
//! ```
//!
//! A slash command, such as `/plan`, and a placeholder, such as `<branch>`, are no shell, but
//! prompts are full of them.
//!
//! # Example
//!
//! The result is not a tree, but flat lists of spans, each in the order of the text:
//!
//! ```text
//! cd web && echo "at $(git rev-parse $REF)" > log   # note
//!
//! statements    the whole line, less its comment
//! tokens        cd, web, &&, echo, "at $(…)", >, log
//! commands      cd web; git rev-parse $REF (in a subshell); echo "at $(…)"
//! expansions    $(git rev-parse $REF), quoted; $REF
//! redirections  > log
//! comments      note
//! ```
//!
//! Commands are listed as they end, so an inner one comes before the one around it.
//!
//! `lexeme` says what the next bytes are, `scan` follows quotes and expansions, and `grammar`
//! builds commands and statements. They keep their own stack, so nesting needs no recursion.
//! `word` and `effect` answer questions about the result.

mod effect;
mod grammar;
mod lexeme;
mod parser;
mod scan;
mod script;
#[cfg(test)]
mod tests;
mod word;

pub use effect::{Effect, is_inherited_variable};
pub use script::*;
pub use word::{Piece, assigned, unquoted};
