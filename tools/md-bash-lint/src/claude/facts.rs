//! What Claude Code does, as data. All of it was seen by running the version below, with a script
//! in place of the model; `tests/harness/verdicts.py` does that for any lines.
//!
//! Lists are words with spaces between them.

pub const VERSION: &str = "2.1.358";

/// No rule matches a longer command.
pub const LONGEST_COMMAND: usize = 10_000;

/// Variables that may be set before a command without keeping it from matching a rule.
pub const HARMLESS_ASSIGNMENTS: &str = "\
    CGO_ENABLED CI COLUMNS FORCE_COLOR GOOS LANG LC_ALL NODE_ENV NO_COLOR PYTHONUNBUFFERED \
    RUST_BACKTRACE RUST_LOG TERM TZ";

/// Variables that it asks about even in an assignment with no command.
pub const GUARDED_VARIABLES: &str = "HOME IFS PATH";

/// Variables that may stand among other text in double quotes. `$HOME` may stand anywhere.
pub const KNOWN_VARIABLES: &str =
    "$ ? HOSTNAME LOGNAME OLDPWD PATH PWD RANDOM SECONDS SHELL TMPDIR UID USER";

/// How many bytes of other text that takes: `"$PWD/a"` runs, and `"$PWD/"` does not.
pub const TEXT_BESIDE_EXPANSION: usize = 2;

/// Variables that it replaces with text in a skill, when they are written in braces.
pub const SKILL_VARIABLES: &str =
    "CLAUDE_PLUGIN_DATA CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR CLAUDE_SESSION_ID CLAUDE_SKILL_DIR";

/// Flags whose value may be `"$(cat <<'EOF' … )"`.
pub const MESSAGE_FLAGS: &str = "-m --body --message";

/// Spaces that it takes for a way to hide something.
pub const UNUSUAL_SPACES: [(char, char); 7] = [
    ('\u{a0}', '\u{a0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200b}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202f}', '\u{202f}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

/// Commands that run other commands, which no rule can allow.
pub const RUNS_OTHER_COMMANDS: &str = ". alias eval exec hash source trap watch";

/// Arguments that no rule can allow.
pub const FORBIDDEN_ARGUMENTS: [(&str, &str); 2] = [
    ("find", "-delete -exec -execdir -fls -fprint -fprint0 -fprintf -ok -okdir"),
    ("jq", "-f --from-file --rawfile --slurpfile"),
];

/// Commands that are set aside before a rule is matched.
pub const WRAPPERS: [Wrapper; 9] = [
    Wrapper { name: "builtin", ..Wrapper::PLAIN },
    Wrapper { name: "command", switches: "-p --", ..Wrapper::PLAIN },
    Wrapper { name: "noglob", ..Wrapper::PLAIN },
    Wrapper {
        name: "timeout",
        switches: "-v --foreground --preserve-status --verbose",
        value_flags: "-k -s --kill-after --signal",
        operands: 1,
        ..Wrapper::PLAIN
    },
    Wrapper { name: "nice", value_flags: "-n", ..Wrapper::NEEDS_RULE },
    Wrapper { name: "nohup", ..Wrapper::NEEDS_RULE },
    Wrapper { name: "stdbuf", value_flags: "-e -i -o", ..Wrapper::NEEDS_RULE },
    Wrapper { name: "time", switches: "-p", ..Wrapper::NEEDS_RULE },
    Wrapper { name: "xargs", ..Wrapper::NEEDS_RULE },
];

pub struct Wrapper {
    pub name: &'static str,
    pub switches: &'static str,
    pub value_flags: &'static str,
    /// How many words stand between the flags and the command.
    pub operands: usize,
    /// Whether a read-only command inside it still runs without a rule.
    pub keeps_read_only: bool,
}

impl Wrapper {
    const PLAIN: Self =
        Self { name: "", switches: "", value_flags: "", operands: 0, keeps_read_only: true };
    const NEEDS_RULE: Self = Self { keeps_read_only: false, ..Self::PLAIN };
}

/// Programs whose operands must lie in the project, whatever the rules say.
pub const READS_PATHS: &str = "\
    awk base64 cat cd cmp column comm cut diff egrep fgrep file find grep head hexdump jq ls \
    md5sum nl od paste rev rg sed sha256sum sort stat strings tac tail uniq wc";
pub const WRITES_PATHS: &str = "cp mkdir mv rm rmdir tee touch";

/// Programs whose first operand is a pattern or a script, and no path.
pub const TAKES_PATTERN: &str = "awk egrep fgrep grep jq rg sed";

/// Directories that no rule lets a command write to.
pub const PROTECTED_DIRECTORIES: &str = ".claude .git";

/// What the permission mode `acceptEdits` runs without a rule.
pub const EDITING_COMMANDS: &str = "cp mkdir mv rm rmdir sed touch";

// The rest is what runs without any rule.

/// With any arguments.
pub const READ_ONLY: &str = "\
    basename cal cat cd cmp column comm cut df diff dirname du echo expand expr false find fmt \
    fold free groups head hexdump id locale ls nl nproc od paste readlink realpath rev seq sleep \
    stat strings tac tail tr true type uname uptime wc";

/// With any arguments that are written out, and are no patterns.
pub const READ_ONLY_WITHOUT_PATTERNS: &str = "[ [[ jq printf test which";

/// Only as they stand here.
pub const READ_ONLY_LINES: [&str; 8] = [
    "arch",
    "history",
    "node --version",
    "node -v",
    "pwd",
    "python --version",
    "python3 --version",
    "whoami",
];

/// What `xargs` may run.
pub const READ_ONLY_UNDER_XARGS: &str = "echo grep head printf tail wc";

/// Only with these flags.
pub struct ReadOnly {
    pub command: &'static str,
    /// Those that end in `=` take a value.
    pub flags: &'static [&'static str],
    pub operands: Operands,
}

#[derive(PartialEq)]
pub enum Operands {
    None,
    Literal,
    /// Patterns such as `*.md` too.
    Any,
    /// Only after `-l` or `--list`: otherwise they would name something to make.
    Listed,
}

const fn row(
    command: &'static str,
    operands: Operands,
    flags: &'static [&'static str],
) -> ReadOnly {
    ReadOnly { command, flags, operands }
}

const GREP: &str = "\
    -A= -B= -C= -D= -E -F -G -H -I -L -P -R -T -U -V -Z -a -b -c -d= -e= -f= -h -i -l -m= -n -o -q \
    -r -s -u -v -w -x -z --after-context= --before-context= --color= --colour= --context= --count \
    --exclude= --exclude-dir= --extended-regexp --file= --files-with-matches --files-without-match \
    --fixed-strings --ignore-case --include= --invert-match --line-buffered --line-number \
    --max-count= --no-filename --null --only-matching --quiet --recursive --regexp= --word-regexp";
const RG: &str = "\
    -A= -B= -C= -F -H -L -S -T= -a -c -d= -e= -f= -g= -h -i -l -m= -n -o -q -t= -u -v -w --color= \
    --column --context= --count --files-with-matches --files-without-match --fixed-strings \
    --follow --glob= --heading --hidden --ignore-case --json --line-number --max-count= \
    --max-depth= --no-heading --no-ignore --only-matching --smart-case --stats --type= \
    --type-list --type-not=";
const GIT_CHANGES: &str = "\
    -p -s --color --diff-filter= --name-only --name-status --no-color --no-ext-diff --numstat \
    --shortstat --stat";
const GIT_COMMITS: &str = "\
    -n= --abbrev-commit --after= --all --ancestry-path --author= --before= --branches --committer= \
    --first-parent --graph --grep= --max-count= --merges --no-merges --oneline --remotes --reverse \
    --since= --skip= --tags --until=";
const GIT_FORMAT: &str = "--date= --decorate --format= --no-decorate --oneline --pretty=";

#[rustfmt::skip]
pub const READ_ONLY_WITH_FLAGS: &[ReadOnly] = &[
    row("base64", Operands::Literal, &["-d -w= --decode"]),
    row("date", Operands::None, &["-I -R -d= -r= -u --date= --rfc-3339= --rfc-email --utc"]),
    row("egrep", Operands::Any, &[GREP]),
    row("fd", Operands::Literal, &["-E= -H -I -a -d= -e= -g -i -t= --exclude= --extension= --hidden --max-depth= --type="]),
    row("fgrep", Operands::Any, &[GREP]),
    row("file", Operands::Literal, &["-L -b -i --brief --mime --mime-type"]),
    row("grep", Operands::Any, &[GREP]),
    row("help", Operands::Literal, &[]),
    row("hostname", Operands::None, &["-I -f -s"]),
    row("lsof", Operands::Literal, &["-P -i -n -p= -t -v"]),
    row("man", Operands::Literal, &["-w"]),
    row("md5sum", Operands::Literal, &["-c"]),
    row("pgrep", Operands::Literal, &["-a -f -l -u= -x"]),
    row("ps", Operands::Literal, &["-A -a -e -f -p= -u= --sort="]),
    row("rg", Operands::Literal, &[RG]),
    row("sha256sum", Operands::Literal, &["-c"]),
    row("sort", Operands::Literal, &["-M -R -V -b -c -d -f -g -h -k= -n -r -s -t= -u -z --key= --numeric-sort --reverse --unique --version-sort"]),
    row("ss", Operands::Literal, &["-l -n -p -t -u"]),
    row("tput", Operands::Literal, &[]),
    row("tree", Operands::Literal, &["-C -F -I= -J -L= -P= -a -d -f -h -i -s --charset= --dirsfirst --gitignore --noreport --prune"]),
    row("uniq", Operands::None, &["-c -d -f= -i -u"]),
    row("xargs", Operands::Literal, &["-0 -I= -L= -P= -d= -n= -r -t"]),
    row("git blame", Operands::Literal, &["-C -L= -M -e -l -p -s -w --date= --line-porcelain --porcelain"]),
    row("git branch", Operands::Listed, &["-a -l -r -v --all --color --contains= --list --merged= --no-color --no-contains= --no-merged= --points-at= --remotes --show-current --sort= --verbose"]),
    row("git cat-file", Operands::Literal, &["-e -p -s -t"]),
    row("git config --get", Operands::Literal, &["--global --local"]),
    row("git config --get-all", Operands::Literal, &["--global --local"]),
    row("git config --global --get", Operands::Literal, &[]),
    row("git describe", Operands::Literal, &["--abbrev= --always --contains --dirty --exact-match --long --match= --tags"]),
    row("git diff", Operands::Literal, &[GIT_CHANGES, "-C -G= -M -R -S= -u --binary --cached --check --color-words --dirstat --exit-code --find-renames --histogram --ignore-all-space --ignore-space-change --minimal --no-index --no-renames --patience --quiet --relative --staged --summary --word-diff"]),
    row("git for-each-ref", Operands::Literal, &["--contains= --count= --format= --merged= --sort="]),
    row("git grep", Operands::Literal, &["-A= -B= -C= -E -F -L -P -c -e= -h -i -l -n -o -q -v -w --cached --count --untracked"]),
    row("git log", Operands::Literal, &[GIT_CHANGES, GIT_COMMITS, GIT_FORMAT, "-G= -S= --cherry-pick --follow --left-right --no-patch --patch --relative-date --topo-order"]),
    row("git ls-files", Operands::Literal, &["-c -d -i -m -o -s -t -u -z --cached --deleted --directory --error-unmatch --exclude= --exclude-standard --full-name --ignored --modified --others --stage --unmerged"]),
    row("git merge-base", Operands::Literal, &["--all --fork-point --is-ancestor"]),
    row("git reflog", Operands::Literal, &[GIT_COMMITS, GIT_FORMAT]),
    row("git remote", Operands::None, &["-v"]),
    row("git rev-list", Operands::Literal, &[GIT_COMMITS, "--count --left-right --max-parents="]),
    row("git rev-parse", Operands::Literal, &["--abbrev-ref --absolute-git-dir --git-common-dir --git-dir --is-bare-repository --is-inside-git-dir --is-inside-work-tree --is-shallow-repository --short --show-cdup --show-prefix --show-toplevel --symbolic --symbolic-full-name --verify"]),
    row("git shortlog", Operands::Literal, &["-e -n -s --all --no-merges --numbered --since= --summary --until="]),
    row("git show", Operands::Literal, &[GIT_CHANGES, GIT_FORMAT, "--abbrev-commit --color-words --no-patch --patch --quiet --raw --word-diff"]),
    row("git stash list", Operands::Literal, &[GIT_FORMAT]),
    row("git stash show", Operands::Literal, &[GIT_CHANGES]),
    row("git status", Operands::Literal, &["-b -s -u -v --branch --ignored --long --porcelain --short --untracked-files --verbose"]),
    row("git tag", Operands::Listed, &["-l -n --contains= --list --merged= --points-at= --sort="]),
    row("git worktree list", Operands::Literal, &["--porcelain"]),
];
