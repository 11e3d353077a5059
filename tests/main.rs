//! The integration tests, which run the real executables as separate processes.

mod faults;
mod frame;
mod layouts;
mod manual;
mod md_bash_lint;
mod md_marker_merge;
mod plugin;
mod project;
mod spec_check;
mod spec_docs;
mod spec_kit;
mod spec_next_id;
mod spec_setup;
mod spec_slug;
mod spec_stack;
mod spec_tasks;
mod spec_template;
mod team;
mod util;
mod wf_state;
mod wf_store;
mod writes;
