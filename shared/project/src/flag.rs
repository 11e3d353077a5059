//! The flags that say where the project is.

use frame::Flag;

pub const ROOT: Flag = Flag::value("root", "DIR", "Take DIR as the project root");
pub const DIR: Flag = Flag::value("dir", "DIR", "The specs directory, relative to the root");
pub const LAYOUT: Flag = Flag::value(
    "layout",
    "spec-kit|openspec|kiro|superpowers|conductor|agent-os",
    "The project's layout, if it has several",
);
pub const ALLOW_OUTSIDE: Flag =
    Flag::switch("allow-outside", "Let a write be led out of the project or into .git");
