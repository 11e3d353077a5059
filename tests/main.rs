//! The integration tests, which run the real executables as separate processes.

mod frame;
mod manual;
mod md_bash_lint;
mod md_marker_merge;
mod project;
mod spec_docs;
mod spec_kit;
mod spec_next_id;
mod spec_slug;
mod spec_stack;
mod spec_tasks;
mod spec_template;
mod util;
mod wf_state;
mod wf_store;
