use super::*;

/// The findings for `code`, in a skill that may run our tools and has the rules `granted`.
fn messages(code: &str, granted: &str) -> Vec<String> {
    let skill = format!("---\nallowed-tools: Bash(spec-*), Bash(wf-state *), {granted}\n---\n");
    let granted = Permissions::granted_by(skill.as_bytes()).unwrap();
    let script = Script::parse(code.as_bytes());
    let rules = Rules { settings: &Permissions::default(), skill: &granted };
    let findings = check(&script, Page::Steps, rules);
    findings.into_iter().map(|finding| finding.message).collect()
}

#[test]
fn every_example_runs() {
    for cause in cause::ALL {
        assert_eq!(messages(cause.example, ""), [""; 0], "{}", cause.example);
    }
}

#[test]
fn each_cause_is_named() {
    let table = [
        ("echo $((N + 2))", cause::ARITHMETIC),
        ("PATH=bin", cause::ASSIGNMENT),
        ("ls &", cause::BACKGROUND),
        ("wf-state set K='{a,b}'", cause::BRACES),
        ("case a in a) ls;; esac", cause::CASE),
        ("cd web && git status", cause::CD_AND_GIT),
        ("cd web && mkdir a", cause::CD_AND_FILE),
        ("cd a && cd b", cause::CD_TWICE),
        ("for a in b; do ls; done 2>/dev/null", cause::COMPOUND_REDIRECTION),
        ("cp -r a b", cause::COPY_FLAG),
        ("spec-slug \"--at=$(pwd)\"", cause::DYNAMIC_ARGUMENT),
        ("spec-slug $'a'", cause::ESCAPE_QUOTES),
        ("spec-slug a\\ b", cause::ESCAPED_SPACE),
        ("find . -delete", cause::FORBIDDEN_ARGUMENT),
        ("f() { ls; }", cause::FUNCTION),
        ("time (ls)", cause::GROUP),
        ("spec-slug 'a\n# b'", cause::HASH_IN_QUOTES),
        ("cat <<'E' | wc\na\nE", cause::HEREDOC_LINE),
        ("cat <<E\na\nE", cause::HEREDOC_UNQUOTED),
        ("N=$(ls | wc -l)", cause::LIST_IN_SUBSTITUTION),
        ("grep /api ../routes", cause::OUTSIDE),
        ("ls a/../b", cause::PARENT_IN_PATH),
        ("find . -name *.md", cause::PATTERN),
        ("mkdir .claude/a", cause::PROTECTED),
        ("wf-state set <<'E'\n{\"a\":1}\nE", cause::QUOTE_AFTER_BRACE),
        ("ls 2>/dev/null a", cause::REDIRECTION),
        ("source env.sh", cause::RUNS_OTHERS),
        ("spec-tasks \"$(pwd)\"", cause::SUBSTITUTION),
        ("spec-slug a\u{3000}b", cause::UNUSUAL_SPACE),
        ("echo \"in $DIR\"", cause::VARIABLE),
        ("ls > list", cause::WRITE),
        ("spec-slug 'a =b'", cause::ZSH_SYNTAX),
    ];
    assert_eq!(table.len(), cause::ALL.len());
    for (code, cause) in table {
        let found = messages(code, "Bash(cp *), Bash(mkdir *)");
        assert!(found.first().is_some_and(|first| first.contains(cause.what)), "{code}: {found:?}");
    }
}

#[test]
fn advice_is_no_broader_than_needed() {
    for (code, advice) in [
        ("rm -rf build", "; add Bash(rm -rf build)"),
        ("timeout -s KILL 30 make", "; add Bash(make)"),
        ("git -C web status", "; add Bash(git -C web status)"),
        (
            "npm run lint",
            "add Bash(npm run lint), or, only if its arguments vary, add Bash(npm run lint *)",
        ),
        ("uv run python a.py", "; add Bash(uv run python a.py)"),
        ("git switch -c <name>", "; add Bash(git switch -c *)"),
        ("rm <file>", "or move it to a script"),
        ("node -e 1", advice::MOVE_TO_SCRIPT),
    ] {
        let found = messages(code, "");
        assert!(matches!(&found[..], [only] if only.ends_with(advice)), "{code}: {found:?}");
    }
}

#[test]
fn path_rules_and_the_bare_rule_count() {
    for (code, granted, runs) in [
        ("ls > specs/a/b.md", "Edit(specs/**)", true),
        ("ls > b.md", "Edit(specs/**)", false),
        ("ls > /tmp/b.md", "Edit(**)", false),
        ("ls /opt", "Read(//opt/**)", true),
        ("ls /opt", "Read(/opt/**)", false),
        ("(echo $A > b)", "Bash", true),
        ("ls &", "Bash", false),
    ] {
        assert_eq!(messages(code, granted).is_empty(), runs, "{code} under {granted}");
    }
}
