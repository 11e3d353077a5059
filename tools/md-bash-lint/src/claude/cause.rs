//! The things that make Claude Code ask though a rule matches, each with a line that runs.

/// `example` runs with no rule but those for our own tools. A test holds it to that.
#[derive(Clone, Copy, PartialEq)]
pub struct Cause {
    pub what: &'static str,
    pub advice: &'static str,
    pub example: &'static str,
}

macro_rules! causes {
    ($($name:ident: $what:literal, $advice:literal, $example:literal;)*) => {
        $(pub const $name: Cause = Cause { what: $what, advice: $advice, example: $example };)*
        #[cfg(test)]
        pub const ALL: &[Cause] = &[$($name),*];
    };
}

causes! {
    ARITHMETIC: "arithmetic on a variable", "write the number out", "echo $((1 + 2))";
    ASSIGNMENT: "this assignment", "keep the value in the workflow", "wf-state set K=VALUE";
    BACKGROUND: "a command in the background", "leave out the &, and have the agent start it as a background task", "spec-docs";
    BRACES: "braces with a comma or dots", "write each word out, or quote the whole word", "wf-state set 'K={a,b}'";
    CASE: "a case statement", "test each case, or move it to a script", "test -f go.mod && echo go";
    CD_AND_GIT: "cd and git in one line", "write 'git -C DIR …' and allow that, or stay at the root", "git status DIR";
    CD_AND_FILE: "a write or a redirection after cd", "name the path from the root", "wc -l < DIR/FILE";
    CD_TWICE: "a second cd", "go there in one step", "cd DIR/SUBDIR && ls";
    COMPOUND_REDIRECTION: "a redirection after a loop or condition", "put it on the command inside", "if true; then ls 2>/dev/null; fi";
    COPY_FLAG: "cp or mv with a flag", "leave the flag out, or move it to a script", "cat FILE";
    DYNAMIC_ARGUMENT: "a flag, path or name that is not written out", "run the inner command first, and write its result in", "spec-tasks 001-login";
    ESCAPE_QUOTES: "$'…' or $\"…\"", "use plain quotes", "printf 'a\\tb'";
    ESCAPED_SPACE: "a backslash before a space", "use quotes", "ls 'a b'";
    FORBIDDEN_ARGUMENT: "an argument that can run a command or change files", "pipe the names on, or move it to a script", "find . -name '*.md' | xargs wc -l";
    FUNCTION: "a function", "move it to a script, or write its commands out", "spec-docs && spec-tasks";
    GROUP: "commands in ( ) or { }", "leave the brackets out", "cd DIR && ls";
    HASH_IN_QUOTES: "a line that starts with # inside quotes", "pass the text in a file", "wf-state set K --from FILE";
    HEREDOC_LINE: "more text on the line of a here-document", "end that line with the marker", "cat <<'EOF'\ntext\nEOF";
    HEREDOC_UNQUOTED: "a here-document with an unquoted marker", "quote the marker", "cat <<'EOF'\ntext\nEOF";
    LIST_IN_SUBSTITUTION: "a pipe or ; inside a substitution", "run the commands on their own", "ls | wc -l";
    OUTSIDE: "a path outside the project", "use a path inside it, or add a Read rule for that path", "cat ./FILE";
    PARENT_IN_PATH: ".. in the middle of a path", "write the path without it", "cat DIR/FILE";
    PATTERN: "a pattern that may expand to anything", "quote it, or write the names out", "find . -name '*.md'";
    PROTECTED: "a write to .claude or .git", "leave that to the user, or write elsewhere", "wf-state set K=VALUE";
    QUOTE_AFTER_BRACE: "a quote after an opening brace", "put the braces inside single quotes", "echo '{\"a\":1}' | wf-state set";
    REDIRECTION: "this form of redirection", "put a plain one at the end of the command, with no word or comment after it", "ls DIR 2>/dev/null";
    RUNS_OTHERS: "a command that runs other commands", "run them directly, or move it to a script", "wf-state get -r K";
    SUBSTITUTION: "a substitution", "pipe the commands together, or run the inner one first and write its result in", "spec-docs | spec-tasks -";
    UNUSUAL_SPACE: "an unusual or invisible space", "type a plain one", "spec-slug a b";
    VARIABLE: "a variable", "write its value out, or pipe it in", "wf-state get -r K | spec-slug -";
    WRITE: "a redirection to a file", "add an Edit rule for that file, or keep the output in the workflow", "ls | wf-state set K --from -";
    ZSH_SYNTAX: "text that zsh would expand (=name, ~[ or <1-9>)", "reword it, or pass it in a file", "spec-slug --from FILE";
}
