//! A layout that the settings spell out:
//!
//! ```text
//! {"layout": {"tasks": "work/{name}/todo.md", "spec": "work/{name}/brief.md"}}
//! ```

use std::path::Path;

use base::{Error, Record, Result, text};
use frame::paths;

use super::built_in::CUSTOM;
use super::pattern::{NAME, Pattern};
use super::row::{Layout, Role};

/// The layout that `roles`, the value of the setting, describes.
pub(crate) fn from_setting(roles: &Record) -> Result<&'static Layout> {
    if let Some(unknown) = roles.keys().find(|key| Role::named(key).is_none()) {
        let error = Error::bad(format!("layout has the unknown role '{unknown}'"));
        return Err(error.hint(text::choices("roles", Role::ALL.map(Role::name))));
    }
    let text_of = |role: Role| -> Result<Option<&'static str>> {
        let Some(value) = roles.get(role.name()).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        let tidy = value.as_str().ok_or("must be a path").and_then(tidy);
        Ok(Some(tidy.map_err(|why| Error::bad(format!("layout.{} {why}", role.name())))?.leak()))
    };
    let tasks = text_of(Role::Tasks)?.ok_or_else(|| {
        Error::bad("layout needs the role tasks")
            .hint(r#"for example: {"tasks": "plans/{name}.md"}"#)
    })?;
    let patterns = |role: Role| -> Result<&'static [Pattern]> {
        let pattern = text_of(role)?.map(Pattern::new);
        if pattern.is_some_and(Pattern::has_name) && !tasks.contains(NAME) {
            return Err(Error::bad(format!(
                "layout.{} has {NAME}, so layout.tasks must too",
                role.name()
            )));
        }
        Ok(Vec::from_iter(pattern).leak())
    };
    let (spec, plan) = (patterns(Role::Spec)?, patterns(Role::Plan)?);
    Ok(Layout { spec, plan, ..Layout::plain(CUSTOM, tasks) }.keep())
}

/// A pattern in the form that [`Pattern::new`] takes, or what is wrong with it.
fn tidy(typed: &str) -> std::result::Result<String, &'static str> {
    let text = typed.trim().replace('\\', "/");
    let parts: Vec<_> = text.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if text.starts_with(['/', '~']) || text.get(1..3) == Some(":/") {
        Err("must be relative to the root")
    } else if parts.contains(&"..") {
        Err("must stay inside the root, and so cannot have ..")
    } else if paths::is_in_dot_git(Path::new(&text)) {
        Err("cannot be inside .git")
    } else if parts.is_empty() || text.ends_with('/') {
        Err("must name a file")
    } else if text.matches(NAME).count() > 1 {
        Err("may have {name} only once")
    } else if text.replace(NAME, "").contains(['{', '}', '*', '?']) {
        Err("may have no wildcard but {name}")
    } else if text.contains(char::is_control) {
        Err("cannot have a control character")
    } else {
        Ok(parts.join("/"))
    }
}
