//! The id of a new task: one more than the highest of its kind.
//!
//! ```text
//! beside T005, with T013 the highest     T014
//! beside 2.1, with 2.4a the highest      2.5
//! ```

use bstr::ByteSlice;

use crate::tasks::id::Counter;
use crate::tasks::list::List;

/// The next id that is like `model`, and is neither in `list` nor among `taken`.
pub fn next(list: &List, model: &str, taken: &[String]) -> Option<String> {
    let counter = Counter::ignoring_suffix(model)?;
    let number_in = |id: &[u8]| {
        let (stem, rest) = id.split_at_checked(counter.stem.len())?;
        let digits = &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        digits
            .to_str()
            .ok()?
            .parse::<u32>()
            .ok()
            .filter(|_| stem.eq_ignore_ascii_case(counter.stem.as_bytes()))
    };
    // A mention has an id too, and so has a line that was struck out and is no longer a task.
    let input = list.texts.input;
    let struck = input.find_iter("~~").map(|at| input[at + 2..].trim_start_with(|c| c == '*'));
    let own = (0..list.entries.len() as u32).map(|index| list.id_of(index));
    let ids = own
        .chain(struck.filter(|_| !counter.stem.is_empty()))
        .chain(taken.iter().map(String::as_bytes));
    Some(counter.with(ids.filter_map(number_in).max().unwrap_or(0).checked_add(1)?))
}
