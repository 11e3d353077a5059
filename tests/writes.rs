//! What every write keeps, and where it may not go.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use crate::util::{Dir, installed, warns};

#[test]
fn a_link_cannot_lead_into_a_git_directory_of_another_name() {
    let dir = Dir::bare();
    dir.out("git init -q --separate-git-dir meta && ln -s meta/config C.md");
    dir.refuses("echo x | md-marker-merge C.md", 2, "into .git");
}

#[test]
fn a_forged_git_file_leads_no_write_elsewhere() {
    let dir = Dir::bare();
    dir.out("git init -q ../out && wf-state init rel -C ../out -r WORKFLOW_ID");
    dir.write(".git", "gitdir: ../out/.git\n").refuses("wf-state drop rel", 2, "no workflow");
    dir.write(".git", "gitdir: ../gone/.git\n").refuses("spec-next-id a --create --git", 2, "git");
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_is_checked_again_once_the_lock_is_held() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/tasks.md", "- [ ] T1\n");
    let lock = File::open(dir.path("specs/001-a")).unwrap();
    lock.lock().unwrap();
    let mut tick = dir.command("spec-tasks");
    let tick = tick.args(["--done", "T1"]).stderr(Stdio::piped()).spawn().unwrap();
    // It waits for the lock on a second thread.
    while std::fs::read_dir(format!("/proc/{}/task", tick.id())).unwrap().count() < 2 {
        std::thread::yield_now();
    }
    dir.out("mv specs ../out && ln -s ../out specs");
    drop(lock);
    let output = tick.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("outside the project"), "{output:?}");
    assert_eq!(dir.read("../out/001-a/tasks.md"), "- [ ] T1\n");
}

#[test]
fn an_edit_between_the_read_and_the_rename_is_kept() {
    if !cfg!(target_os = "linux") || !installed("strace") {
        return;
    }
    // Each of these holds the writer up after it has read the file: before and after its last look.
    for call in ["fsync", "renameat2"] {
        let dir = Dir::project(&["notes.md"]);
        let line = format!(
            "echo new | strace -o ../trace -e trace={call} -e inject={call}:delay_enter=1s:when=1 md-marker-merge notes.md"
        );
        let mut merge =
            dir.command("sh").args(["-c", &line]).stdout(Stdio::null()).spawn().unwrap();
        while !(dir.has("../trace") && dir.read("../trace").contains(call)) {
            assert!(merge.try_wait().unwrap().is_none());
        }
        File::options()
            .append(true)
            .open(dir.path("notes.md"))
            .unwrap()
            .write_all(b"edited\n")
            .unwrap();
        assert!(merge.wait().unwrap().success());
        let text = dir.read("notes.md");
        assert!(text.contains("edited\n") && text.contains("\nnew\n"), "{call}: {text}");
    }
}

#[test]
fn a_file_system_that_cannot_exchange_names_is_written_all_or_nothing_too() {
    if !cfg!(target_os = "linux") || !installed("strace") {
        return;
    }
    let dir = Dir::project(&["a.md", "b.md"]);
    let merge =
        "echo new | strace -o /dev/null -e inject=renameat2:error=EINVAL md-marker-merge a.md b.md";
    dir.refuses(&format!("{merge} >/dev/full"), 2, "No space left");
    dir.json(merge);
    assert_eq!(
        dir.out("grep -c '^new$' a.md b.md && ls -A"),
        "a.md:1\nb.md:1\n.specify\na.md\nb.md"
    );
}

#[test]
fn more_directories_than_may_be_open_are_written_all_or_nothing() {
    let dir = Dir::project(&[]);
    (0..100).for_each(|n| _ = dir.write(&format!("d{n}/a.md"), "text\n"));
    let merge = "ulimit -n 40 && echo new | md-marker-merge d*/a.md";
    if cfg!(target_os = "linux") {
        dir.refuses(&format!("{merge} >/dev/full"), 2, "No space left");
    }
    dir.json(merge);
    assert_eq!(dir.out("grep -rl '^new$' . | grep -c . && find . -type f | grep -c ."), "100\n100");
}

#[test]
fn access_lists_and_extended_attributes_are_kept() {
    if !cfg!(target_os = "linux") || !installed("setfacl") || !installed("setfattr") {
        return;
    }
    let dir = Dir::project(&["secret.md", "plain.md"]);
    dir.out("chmod 600 secret.md && setfacl -m u:12345:rw secret.md && setfattr -n user.tag -v red secret.md");
    // A file that has no list must not inherit the directory's.
    dir.out("setfacl -d -m u:12346:rw .");
    let access = || dir.out("getfacl -n secret.md plain.md && getfattr -d secret.md");
    let before = access();
    dir.json("echo new | md-marker-merge secret.md plain.md");
    assert_eq!(access(), before);
}

#[test]
fn replacing_a_read_only_file_or_another_users_warns() {
    let dir = Dir::project(&["a.md"]);
    let run =
        dir.unprivileged("md-marker-merge", "chmod 444 a.md && echo x | md-marker-merge a.md");
    assert!(warns(&run.exits(0).json(), "read-only"));
    if dir.out("id -u") == "0" {
        let others = Dir::project(&["b.md"]);
        others.out("chmod 777 . ..");
        let line = format!("echo x | md-marker-merge {}", others.path("b.md"));
        assert!(warns(
            &dir.unprivileged("md-marker-merge", &line).exits(0).json(),
            "another user's"
        ));
    }
}

#[test]
fn text_for_people_cannot_steer_the_terminal() {
    let dir = Dir::project(&["specs/001-a\u{1b}[2J/spec.md"]);
    dir.write("specs/001-a\u{1b}[2J/plan.md", "**Language/Version**: Go\u{1b}[2J\u{9b}\n");
    dir.run(&["wf-state", "init", "w"]).exits(0);
    dir.run(&["wf-state", "set", "K=\u{1b}[2J\r"]).exits(0);
    for line in [
        "wf-state get",
        "spec-docs",
        "spec-docs --all",
        "spec-stack",
        "spec-slug --from specs/*/plan.md",
    ] {
        let text = dir.out(&format!("{line} --text"));
        assert!(
            text.contains("\\u{1b}") && !text.contains(['\u{1b}', '\u{9b}', '\r']),
            "{line}: {text}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_that_cannot_be_undone_is_named_with_its_old_content() {
    if installed("strace") {
        let dir = Dir::project(&[]);
        dir.write("t.md", "- [ ] T1 Draw\n");
        // The output fails, and then so does every rename after the one that made the change.
        let line = "strace -o /dev/null -e 'inject=/^rename(at)?$:error=EIO' \
            spec-tasks --file t.md --done T1 >/dev/full";
        let run = dir.sh(line).exits(2);
        assert!(run.stderr.contains("cannot undo the change to"), "{}", run.dump);
        let (_, kept) = run.stderr.trim_end().split_once("its old content is in ").unwrap();
        assert_eq!(std::fs::read_to_string(kept).unwrap(), "- [ ] T1 Draw\n");
    }
}
