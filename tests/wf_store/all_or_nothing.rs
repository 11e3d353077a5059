//! Commands that change several files change all of them or none.

use super::{STATE, started};
use crate::util::{Dir, installed};

/// Runs `command` with its first, second and later renames failing in turn, until it has no more.
fn fails_whole_at_each_rename(dir: &Dir, command: &str) {
    let before = dir.snapshot();
    let renames = "rename,renameat,renameat2";
    for nth in 1.. {
        let fault = format!("-e trace={renames} -e inject={renames}:error=EIO:when={nth}");
        let run = dir.sh(&format!("strace -o /dev/null {fault} wf-state {command}"));
        if run.status == Some(0) {
            assert!(nth > 1 && before != dir.snapshot(), "{}", run.dump);
            return;
        }
        assert!(run.status == Some(2) && before == dir.snapshot(), "{}", run.dump);
    }
}

#[test]
fn a_rename_that_fails_undoes_the_steps_before_it() {
    if !installed("strace") {
        return;
    }
    let dir = started();
    dir.out("wf-state set FEATURE_ID=w && wf-state checkpoint save c A=1");
    for command in ["transition research", "fail oops", "rename w v", "init v --force", "drop v"] {
        fails_whole_at_each_rename(&dir, command);
    }
    dir.out("for w in a b c; do wf-state init $w --at complete; done");
    fails_whole_at_each_rename(&dir, "drop --finished");
}

#[test]
fn more_finished_workflows_than_open_files_go_together() {
    let dir = started();
    dir.json("wf-state fail over --final");
    let finished = dir.read(STATE);
    (0..250).for_each(|n| _ = dir.write(&format!(".wf-state/w{n}/state.json"), &finished));
    dir.json("wf-state init open");
    let drop = "ulimit -n 64 && wf-state drop --finished";
    dir.refuses(&format!("{drop} -r TYPO"), 1, "no key TYPO");
    dir.refuses(&format!("{drop} --shell --pick PATH=DROPPED"), 2, "PATH");
    assert_eq!(dir.out(&format!("{drop} -r DROPPED")).lines().count(), 251);
    assert_eq!(dir.out("ls -A .wf-state"), "open");
}
