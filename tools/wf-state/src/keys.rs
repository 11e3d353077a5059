//! The JSON keys that several commands print. Those of several tools are in `frame::key`.

pub const RETRY_COUNT: &str = "RETRY_COUNT";
pub const STATE: &str = "STATE";
pub const STATE_DIR: &str = "STATE_DIR";
pub const TIME: &str = "TIME";
