//! A look at a file that fails says nothing of whether the file is there.

use super::{Call, Files, Scene, Writer, sweep_all};

/// The calls that ask about a file. Their names differ between processors.
const LOOKS: &str = "trace=/^(statx|(new)?[fl]?stat(at)?(64)?|readlink(at)?|f?access(at2?)?)$";

/// What is wrong once `call` has failed: the command must say so and change nothing, or else not
/// have needed the answer.
fn after_failed_look(scene: &Scene, call: &Call, finished: &Files) -> Option<String> {
    let run = scene.inject(call, "error=EIO");
    let is_named = run.stderr.contains("Input/output error");
    // These tools look only through the frame, which passes over no failure. Once the changes are
    // final, though, a temporary name that will not go is only a warning.
    let must_be_named = run.status != Some(0) || scene.writer.command.starts_with("md-");
    if must_be_named && !is_named {
        return Some(format!("exit {:?} without the cause: {}", run.status, run.stderr));
    }
    scene.judge(run, finished)
}

fn sweep(writer: Writer) -> Vec<String> {
    let scene = Scene::new(writer);
    let mut calls = scene.calls(LOOKS);
    // The loader and the C library look at files of their own.
    calls.retain(|call| !call.shown.contains(".so") && !call.shown.contains("/proc/"));
    assert!(calls.len() > 1, "{} was not traced", writer.command);
    let finished = scene.files();
    let fault = |call: &Call| {
        let wrong = after_failed_look(&scene, call, &finished)?;
        Some(format!("{}: {}: {wrong}", writer.command, call.shown))
    };
    calls.iter().filter_map(fault).collect()
}

#[test]
fn a_look_that_fails_is_an_error_and_changes_nothing() {
    sweep_all(sweep);
}
