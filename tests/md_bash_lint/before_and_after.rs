//! `--fix` against real shells: a block must do what it did before.

use super::fenced;
use crate::util::{Dir, installed, pick};

/// What the blocks of `document` do, each in a `shell` of its own. `show` prints all that it sees.
fn trace(dir: &Dir, shell: &str, document: &str) -> String {
    let show = r#"show() { printf '[%s]' "$PWD" "$E" "$INHERITED" "$@"; echo; }"#;
    let blocks = document.split("```bash\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let run =
        |code| dir.run(&["env", "INHERITED=1", shell, "-c", &format!("{show}\n{code}")]).stdout;
    blocks.map(run).collect()
}

fn shells() -> Vec<&'static str> {
    ["bash", "zsh"].into_iter().filter(|shell| installed(shell)).collect()
}

fn fixed(dir: &Dir, document: &str) -> String {
    dir.write("p.md", document).run(&["md-bash-lint", "--stdout", "p.md"]).stdout
}

/// Each of these does something else in some shell once its lines are parted.
const DEPENDENT: [&str; 27] = [
    ": \"${OUT:?}\"\nshow unguarded",
    "show ${OUT?}\nshow unguarded",
    "show $((1 / N))\nshow unguarded",
    "echo *.none\nshow unguarded",
    "show ~nobody-here\nshow unguarded",
    "false || kill $$\nshow unguarded",
    "INHERITED=2\nshow\nshow",
    "false\necho x > \"rc-$?.log\"; ls rc-*; rm rc-*",
    "false\ncat <<< \"$?\"",
    "false\ntrue | show $?",
    "false\nshow $status",
    "false\neval 'show $?'",
    "show a\nshow $_",
    "time -p cd sub\nshow\nshow",
    "command -p cd sub\nshow\nshow",
    "c\\d sub\nshow\nshow",
    "{cd,sub}\nshow\nshow",
    "chdir sub\nshow",
    "true | cd sub\nshow",
    "printf -vE a\nshow",
    "print -v E a\nshow",
    "path+=(/none)\nshow ${PATH##*:}",
    "show $[E=1]\nshow",
    "true {E}>/dev/null\nshow",
    "[[ ab =~ b ]]\nshow $MATCH $BASH_REMATCH",
    "echo a | read E\nshow",
    "integer E=1\nshow",
];

#[test]
fn blocks_whose_lines_depend_on_each_other_are_left() {
    let (dir, shells) = (Dir::project(&["sub/"]), shells());
    for code in DEPENDENT {
        let before = fenced(code);
        assert_eq!(fixed(&dir, &before), before);
        let parted: String = code.lines().map(fenced).collect();
        let differs = |shell: &&str| trace(&dir, shell, &parted) != trace(&dir, shell, &before);
        assert!(shells.len() < 2 || shells.iter().any(differs), "parting is harmless: {code}");
    }
}

#[test]
fn fixing_changes_nothing_that_runs() {
    let mut lines = vec![
        "show a",
        "show 'b # c' d#e",
        "show \"$A\"",
        "show ${B:-none} \"${#A}\"",
        "show \\\n  one \\\n  two",
        "show x\\\ny \"p \\\n q\"",
        "show 'k\\\nl'",
        "show a &&\n  show b",
        "show a |\n  cat",
        "false || show c",
        "show d; show e",
        "show $?",
        "false",
        "A=1",
        "A=\"x y\"",
        "B=$A",
        "B=$(echo z)",
        "A+=2",
        "export E=3",
        "export A",
        "unset A",
        "cd sub",
        "(cd sub; show)",
        "show $((A + 1))",
        ": ${B:=5}",
        "for A in 7; do show; done",
        "[[ A -gt 0 ]] && show yes",
        "cat <<X\n# $A\nX",
        "test -d none || exit",
        "",
    ];
    // The ordinary lines come up twice as often as the awkward ones.
    lines.extend(lines.clone());
    lines.extend(DEPENDENT.iter().filter_map(|code| code.lines().next()));
    let (dir, shells) = (Dir::project(&["sub/sub/sub/sub/sub/"]), shells());
    let (mut rng, mut fixed_count) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..500 {
        let (mut code, mut notes) = (vec![], vec![]);
        for i in 0..rng.usize(1..5) {
            let (line, note) = (pick(&mut rng, &lines), format!("note {i}"));
            code.push(match rng.u8(..5) {
                0 => format!("# {note}\n{line}"),
                1 if !line.ends_with('X') => format!("{line}  # {note}"),
                _ => line.to_owned(),
            });
            notes.extend(code[i].contains(&note).then_some(note));
        }
        let before = fenced(&code.join("\n"));
        let after = fixed(&dir, &before);
        if after == before {
            continue;
        }
        fixed_count += 1;
        for shell in &shells {
            let [was, is] = [&before, &after].map(|document| trace(&dir, shell, document));
            assert_eq!(is, was, "{shell}\n{before}\n{after}");
        }
        assert!(notes.iter().all(|note| after.contains(note)), "{before}\n{after}");
        let again = dir.write("p.md", &after).run(&["md-bash-lint", "--stdout", "p.md"]).exits(0);
        assert_eq!(again.stdout, after);
    }
    assert!(fixed_count > 100, "only {fixed_count} blocks were fixed");
}
