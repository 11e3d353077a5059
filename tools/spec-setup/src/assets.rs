//! The files of `contrib/` and `man/` that the program carries. `files/` links to them.

pub struct Asset {
    pub name: &'static str,
    pub text: &'static str,
}

/// The files `files/BEFORE NAME AFTER`, for each name.
macro_rules! assets {
    ($before:literal, [$($name:literal),* $(,)?], $after:literal) => {
        &[$(Asset { name: $name, text: include_str!(concat!("../files/", $before, $name, $after)) }),*]
    };
}

pub const PERMISSIONS: &str = include_str!("../files/claude-code/permissions.json");
pub const HOOKS: &str = include_str!("../files/claude-code/hooks/hooks.json");

pub const SKILLS: &[Asset] = assets!(
    "claude-code/skills/",
    ["specify", "plan", "tasks", "implement", "worker", "resume"],
    "/SKILL.md"
);

pub const PRESET: &[Asset] = assets!(
    "preset/",
    [
        "preset.yml",
        "commands/speckit.specify.md",
        "commands/speckit.tasks.md",
        "commands/speckit.analyze.md",
        "commands/speckit.implement.md",
    ],
    ""
);

pub const SHIM_LIBRARY: &str = include_str!("../files/shims/spec-tools.sh");

pub const SHIMS: &[Asset] = assets!(
    "shims/",
    ["create-new-feature", "setup-plan", "setup-tasks", "check-prerequisites", "resolve-template"],
    ".sh"
);

pub const OVERVIEW_PAGE: &str = include_str!("../files/man/spec-tools.7");

/// Each tool's manual page, by the tool's name.
pub const TOOL_PAGES: &[Asset] = assets!(
    "man/",
    [
        "spec-root",
        "spec-slug",
        "spec-next-id",
        "spec-docs",
        "spec-template",
        "spec-stack",
        "spec-tasks",
        "spec-check",
        "spec-setup",
        "wf-state",
        "md-marker-merge",
        "md-bash-lint",
    ],
    ".1"
);
