//! The output options.

use base::{Error, Result};

use crate::key::WARNINGS;
use crate::{Args, Flag, dotted};

#[derive(PartialEq)]
pub(crate) enum Style {
    Json,
    Text,
    Shell,
    Raw(String),
}

pub(crate) struct Format {
    pub style: Style,
    pub picks: Vec<Pick>,
}

/// An item of `--pick`: `KEY`, or `NEW=KEY`.
pub(crate) struct Pick {
    pub new_name: Option<String>,
    pub path: String,
}

impl Format {
    pub(crate) fn new(args: &Args) -> Result<Self> {
        args.at_most_one(&[Flag::JSON, Flag::TEXT, Flag::RAW, Flag::SHELL])?;
        let style = match args.text(Flag::RAW)? {
            Some(key) => Style::Raw(key),
            None if args.has(Flag::TEXT) => Style::Text,
            None if args.has(Flag::SHELL) => Style::Shell,
            None => Style::Json,
        };
        let (mut picks, mut names) = (vec![], std::collections::BTreeSet::new());
        for item in args.list(Flag::PICK)? {
            let (name, path) = item.split_once('=').unwrap_or((&item, &item));
            if name.is_empty() || path.is_empty() || !names.insert(name.to_owned()) {
                return Err(Error::bad(format!(
                    "--pick takes KEY or NEW=KEY, each name once, not '{item}'"
                )));
            }
            let new_name = item.contains('=').then(|| name.to_owned());
            picks.push(Pick { new_name, path: path.to_owned() });
        }
        Ok(Self { style, picks })
    }

    pub(crate) fn wants_text(&self) -> bool {
        self.style == Style::Text && self.picks.is_empty()
    }

    /// The keys that are asked for by name, as they were typed.
    pub(crate) fn wanted_keys(&self) -> Vec<String> {
        match &self.style {
            Style::Raw(key) if self.picks.is_empty() => vec![key.clone()],
            _ => self.picks.iter().map(|pick| pick.path.clone()).collect(),
        }
    }

    pub(crate) fn wants_key(&self, key: &str) -> bool {
        let wanted = self.wanted_keys();
        wanted.is_empty() || wanted.iter().any(|path| dotted::split(path, |k| k == key).is_some())
    }

    pub(crate) fn prints_warnings(&self) -> bool {
        match &self.style {
            Style::Raw(key) => key == WARNINGS,
            Style::Json if self.picks.is_empty() => true,
            _ => self.picks.iter().any(|pick| pick.path == WARNINGS),
        }
    }
}
