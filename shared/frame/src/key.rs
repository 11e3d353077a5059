//! The JSON keys that more than one tool prints or reads. spec-tools(7) says what they mean.

// The context keys, which travel down a pipeline.
pub const REPO_ROOT: &str = "REPO_ROOT";
pub const DESCRIPTION: &str = "DESCRIPTION";
pub const SLUG: &str = "SLUG";
pub const FEATURE_NUM: &str = "FEATURE_NUM";
pub const FEATURE_ID: &str = "FEATURE_ID";
pub const FEATURE_DIR: &str = "FEATURE_DIR";
pub const FEATURE_FILE: &str = "FEATURE_FILE";
pub const WORKFLOW_ID: &str = "WORKFLOW_ID";
pub const FAILED_CHECK: &str = "FAILED_CHECK";
pub const WARNINGS: &str = "WARNINGS";

// Of features and their documents.
pub const AVAILABLE_DOCS: &str = "AVAILABLE_DOCS";
pub const BRANCH: &str = "BRANCH";
pub const CURRENT_FEATURE: &str = "CURRENT_FEATURE";
pub const FEATURE_SPEC: &str = "FEATURE_SPEC";
pub const IMPL_PLAN: &str = "IMPL_PLAN";
pub const FEATURES: &str = "FEATURES";
pub const FEATURE_SOURCE: &str = "FEATURE_SOURCE";
pub const HAS_GIT: &str = "HAS_GIT";
pub const LAYOUT: &str = "LAYOUT";
pub const NEXT_DOC: &str = "NEXT_DOC";
pub const OLD_FEATURE_ID: &str = "OLD_FEATURE_ID";
pub const SPEC_FILE: &str = "SPEC_FILE";
pub const TASKS: &str = "TASKS";

// Of files, and what was found or done in them.
pub const ACTION: &str = "ACTION";
pub const CHANGED: &str = "CHANGED";
pub const CREATED: &str = "CREATED";
pub const FILE: &str = "FILE";
pub const FILES: &str = "FILES";
pub const FINDINGS: &str = "FINDINGS";
pub const LINE: &str = "LINE";
pub const MARKDOWN: &str = "MARKDOWN";
pub const MESSAGE: &str = "MESSAGE";
pub const NAME: &str = "NAME";
pub const RULE: &str = "RULE";

// Of tasks and requirements.
pub const CLAIMED_BY: &str = "CLAIMED_BY";
pub const DETAILS: &str = "DETAILS";
pub const CONTEXT: &str = "CONTEXT";
pub const TAKEN_FROM: &str = "TAKEN_FROM";
pub const DEPENDS_ON: &str = "DEPENDS_ON";
pub const FINISHED: &str = "FINISHED";
pub const ID: &str = "ID";
pub const OPTIONAL: &str = "OPTIONAL";
pub const PARENT: &str = "PARENT";
pub const REQUIREMENTS: &str = "REQUIREMENTS";
pub const REASON: &str = "REASON";
pub const REF: &str = "REF";
pub const STATE: &str = "STATE";
pub const STORIES: &str = "STORIES";
pub const TEXT: &str = "TEXT";
pub const WAITING: &str = "WAITING";
pub const GOAL: &str = "GOAL";
pub const PHASE: &str = "PHASE";

// Of what became of the tasks since a commit.
pub const TICKED: &str = "TICKED";
pub const REOPENED: &str = "REOPENED";
pub const ADDED: &str = "ADDED";
pub const REMOVED: &str = "REMOVED";

/// What a reply repeats from the record that was read. Warnings travel too, but they gather.
pub(crate) const CARRIED: [&str; 9] = [
    REPO_ROOT,
    DESCRIPTION,
    SLUG,
    FEATURE_NUM,
    FEATURE_ID,
    FEATURE_DIR,
    FEATURE_FILE,
    WORKFLOW_ID,
    FAILED_CHECK,
];

/// The keys that a record has only at times, so that picking one is never an error.
pub(crate) const OPTIONAL_KEYS: [&str; 4] = [TAKEN_FROM, WARNINGS, FAILED_CHECK, WAITING];

/// The keys that a row leaves out where they would be empty or false.
pub(crate) const LEFT_OUT_WHEN_EMPTY: [&str; 19] = [
    ADDED,
    CONTEXT,
    DETAILS,
    CLAIMED_BY,
    DEPENDS_ON,
    FILES,
    FINISHED,
    GOAL,
    OPTIONAL,
    PARENT,
    PHASE,
    REMOVED,
    REOPENED,
    REASON,
    REF,
    REQUIREMENTS,
    STATE,
    TASKS,
    TICKED,
];
