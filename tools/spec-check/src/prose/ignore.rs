//! The ignore comment.
//!
//! ```text
//! <!-- spec-check: ignore -->                    every rule
//! <!-- spec-check: ignore uncovered, cycle -->   only these
//! ```

use base::Result;
use bstr::ByteSlice;
use documents::vocabulary::check::IGNORE_COMMENT;

use super::visible::starts_with_any_case;
use crate::finding::{Rule, Rules, excerpt};

/// The rules that `comment` switches off: none, if it is any other comment.
pub fn rules(comment: &[u8]) -> Result<Rules> {
    let mut rest = &comment[..comment.len() - "-->".len()];
    for word in ["<!--"].into_iter().chain(IGNORE_COMMENT) {
        if !starts_with_any_case(rest, word) {
            return Ok(Rules::default());
        }
        rest = rest[word.len()..].trim_start_with(char::is_whitespace);
    }
    if rest.is_empty() {
        return Ok(Rules::ALL);
    }
    let names = rest.fields_with(|c| c == ',' || c.is_whitespace());
    names.map(|name| Rule::named(&excerpt(name))).collect()
}
