//! `spec-check`.

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
