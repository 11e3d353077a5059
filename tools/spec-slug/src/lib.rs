//! `spec-slug`: turn a description into a short name.

mod args;
mod grapheme;
mod slug;

use base::{Error, Result, encoding, record, text};
use frame::{Args, Context, Reply, input, key};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let description = description(&options, cx)?;
    let description = description.trim();
    let slug = slug::slug(description, &options.style);
    if slug.is_empty() {
        let unbounded = slug::Style { max_bytes: usize::MAX, ..options.style };
        let why = if slug::slug(description, &unbounded).is_empty() {
            "to make a slug of"
        } else {
            "that fits --max-bytes"
        };
        return Err(Error::bad(format!(
            "'{}' has no letter or digit {why}",
            text::clip(description, 60)
        )));
    }
    Ok(Reply::new(record! { key::SLUG => slug, key::DESCRIPTION => description }))
}

fn description(options: &args::Options, cx: &mut Context) -> Result<String> {
    let decode = |bytes: &[u8]| encoding::utf8(&encoding::plain(bytes)).map(str::to_owned);
    let lacking = options.words.is_none() && options.from.is_none();
    let piped = cx.read(options.dash || lacking && input::stdin_is_offered())?;
    if let Some(words) = &options.words {
        Ok(words.clone())
    } else if let Some(path) = &options.from {
        decode(&cx.read_from(path)?).map_err(|e| e.at(path.display()))
    } else if let Some(bytes) = piped {
        decode(&bytes).map_err(|e| e.at(input::STDIN))
    } else {
        let hint = "give words, --from PATH, or text or a DESCRIPTION on standard input";
        cx.given(key::DESCRIPTION)?.ok_or_else(|| Error::bad("no description").hint(hint))
    }
}
