use bstr::ByteSlice;

use super::*;

/// Parses each input, and compares what `describe` says of it, joined by " ¦ ".
#[track_caller]
fn check(table: &[(&str, &str)], describe: impl Fn(&Script) -> Vec<String>) {
    for (code, expected) in table {
        let script = Script::parse(code.as_bytes());
        assert_eq!(script.error, None, "{code}");
        assert_eq!(describe(&script).join(" ¦ "), *expected, "{code}");
    }
}

fn show(script: &Script, span: &Span) -> String {
    script.text(span).to_str_lossy().into_owned()
}

#[test]
fn commands() {
    let table = [
        ("a b && c | d; e &", "a b ¦ c ¦ d ¦ e"),
        ("a 'b; c' \"d | e\" f\\;g # h", "a 'b; c' \"d | e\" f\\;g"),
        ("2>/dev/null a >log b", "a b"),
        ("time (a); time -p { b; }; time c", "(a) ¦ b ¦ time c"),
        ("a \"$(b)\" `c` <(d)", "(b) ¦ (c) ¦ (d) ¦ a \"$(b)\" `c` <(d)"),
        ("a `b \\`c\\``", "(c) ¦ (b \\`c\\`) ¦ a `b \\`c\\``"),
        ("a <<E\n$(b) `c` \\$(d) it's\nE\ne", "a ¦ (b) ¦ (c) ¦ e"),
        ("a <<'E' <<F\n$(b)\nE\n$(c)\nF", "a ¦ (c)"),
        ("if a; then b; else c; fi", "a ¦ b ¦ c"),
        ("case x in a|b) c;; (d) e;; esac", "case x in ¦ c ¦ e"),
        ("f() { a; }; function g { b; }", "a ¦ b"),
        ("[[ a < b && (c) ]] && d", "[[ a < b && (c) ]] ¦ d"),
        ("git switch <branch name>", "git switch <branch name>"),
        ("A=(1 2) b !(c|d)", "A=(1 2) b !(c|d)"),
        ("/plan it's; b", ""),
    ];
    check(&table, |script| {
        let describe = |command: &Command| {
            let words: Vec<_> = command.words.iter().map(|word| show(script, word)).collect();
            if command.in_subshell { format!("({})", words.join(" ")) } else { words.join(" ") }
        };
        script.commands.iter().map(describe).collect()
    });
}

#[test]
fn statements() {
    let table = [
        ("a\n\n# note\nb # note\n", "a ¦ b"),
        ("a &&\n b\nc \\\n d", "a &&\n b ¦ c \\\n d"),
        ("while a\ndo b\ndone\nc", "while a\ndo b\ndone ¦ c"),
        ("a <<E\nb\nE\nc", "a <<E ¦ c"),
        ("/plan #12 # note", "/plan #12"),
    ];
    check(&table, |script| script.statements.iter().map(|s| show(script, &s.span)).collect());
}

#[test]
fn expansions() {
    let table = [
        ("a $B/c \"$?\" '$D' \\$E", "Parameter $B ¦ Parameter $?"),
        ("a ${B:-$C}d", "BracedParameter ${B:-$C} ¦ Parameter $C"),
        ("a $((B+1))", "Arithmetic $((B+1)) ¦ ArithmeticName B"),
        ("a $(b) >(c)", "Command $(b) ¦ Process >(c)"),
        ("a \"${B:-it's}\"", "BracedParameter ${B:-it's}"),
    ];
    check(&table, |script| {
        let describe = |e: &Expansion| format!("{:?} {}", e.kind, show(script, &e.span));
        script.expansions.iter().map(describe).collect()
    });
}

#[test]
fn redirections() {
    let table = [
        ("a <in 2>err", "Read in ¦ Write err"),
        ("a 2>&1 >&log", "Duplicate 1 ¦ Write log"),
        ("a <<< 'b c' <name>", "HereString 'b c'"),
    ];
    check(&table, |script| {
        let describe = |r: &Redirection| format!("{:?} {}", r.kind, show(script, &r.target));
        script.redirections.iter().map(describe).collect()
    });
}

#[test]
fn literal_words() {
    let table = [(r#"c\d "a\"\b"'\' $X"#, r#"cd ¦ a"\b\ ¦ ?"#)];
    check(&table, |script| {
        let literal = |word| script.literal(word).unwrap_or(b"?".into());
        script.tokens.iter().map(|word| literal(word).to_str_lossy().into_owned()).collect()
    });
}

#[test]
fn effects() {
    let table = [
        ("make; ./cd; \"$D/x\"; A=1 make; command -v x", "None ¦ None ¦ None ¦ None ¦ None"),
        ("echo a; printf %s a; (cd x); conda list", "None ¦ None ¦ None ¦ None"),
        ("A=1; export B", "SetsVariables ¦ SetsVariables"),
        ("c\\d x; time -p cd x; command -p cd x", "ChangesDirectory ¦ Unknown ¦ Unknown"),
        ("$X; {cd,x}; printf -vX a; path+=(a)", "Unknown ¦ Unknown ¦ Unknown ¦ Unknown"),
        ("chdir x; conda activate; echo *.a; time A=1", "Unknown ¦ Unknown ¦ Unknown ¦ Unknown"),
    ];
    check(&table, |script| {
        script.commands.iter().map(|command| format!("{:?}", script.effect(command))).collect()
    });
}

#[test]
fn errors() {
    for (code, expected) in [
        ("a 'b", "a quote is never closed"),
        ("a \"$(b\"", "a quote or a bracket is never closed"),
        ("&& a", "an operator is out of place"),
        ("a ; ; b", "an operator is out of place"),
        ("a >\nb", "a line ends too soon"),
        ("a |", "a command is never finished"),
        ("then a", "a keyword is out of place"),
        ("fi", "something is closed that was never opened"),
        ("a (b)", "a parenthesis stands in the middle of a command"),
        ("a \\ \nb", "a backslash continues nothing"),
        ("a &\\\n& b", "a backslash splits an operator or a name"),
        ("a <<E\n$(b\nE\n)\nc", "a substitution runs past the end of its heredoc"),
    ] {
        assert_eq!(Script::parse(code.as_bytes()).error, Some(expected), "{code}");
    }
}
