//! The layouts: where each method keeps its files, and what it calls them.
//!
//! A layout is data, a [`Layout`] with a path [`Pattern`] for each [`Role`]. It is built in, or
//! comes from the settings or from an OpenSpec schema. No other module spells a document's name.

mod built_in;
mod custom;
mod glob;
mod pattern;
mod row;
mod schema;

pub use built_in::{CUSTOM, FURTHER_LAYOUTS, KIRO, LAYOUTS, OPENSPEC, SPEC_KIT};
pub(crate) use custom::from_setting;
pub(crate) use glob::{glob_matches, is_glob};
pub use pattern::Pattern;
pub use row::{Artifact, CHECKLISTS_DIR, LOCAL_DIR, Layout, OtherDocument, Role, Shape, Templates};
pub(crate) use schema::from_schema;

/// The settings, at the root or in Spec Kit's directory.
pub const SETTINGS_FILE: &str = "spec-tools.json";
pub const POINTER_FILE: &str = "feature.json";
pub const POINTER_KEY: &str = "feature_directory";

pub use built_in::{cc_sdd, openspec, spec_kit};
