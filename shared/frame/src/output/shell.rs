//! `--shell`: records as `export` lines that run nothing when evaluated.

use base::{Error, Record, Result, record};

/// Names that sh, bash, zsh or the C library act on, evaluate, or will not let be set.
const SPECIAL: &str = "\
    _ ARGC ARGV0 CDPATH CHILD_MAX COLUMNS COMPREPLY DIRSTACK DIRSTACKSIZE EGID ENV EPOCHREALTIME \
    EPOCHSECONDS ERRNO EUID EXECIGNORE FCEDIT FIGNORE FPATH FUNCNAME FUNCNEST GCONV_PATH GID \
    GLIBC_TUNABLES GLOBIGNORE GLOBSORT GROUPS HISTCHARS HISTCMD HISTCONTROL HISTFILE HISTFILESIZE \
    HISTIGNORE HISTSIZE HISTTIMEFORMAT HOME HOSTFILE IFS IGNOREEOF INPUTRC KEYBOARD_HACK KEYTIMEOUT \
    LANG LINENO LINES LISTMAX LOCPATH LOGCHECK MAIL MAILCHECK MAILPATH MANPATH MODULE_PATH NLSPATH \
    NULLCMD OLDPWD OPTARG OPTERR OPTIND PATH PERIOD PIPESTATUS POSIXLY_CORRECT POSTEDIT PPID PROMPT \
    PROMPT2 PROMPT3 PROMPT4 PROMPT_COMMAND PROMPT_EOL_MARK PS0 PS1 PS2 PS3 PS4 PSVAR PWD RANDOM \
    READNULLCMD REPORTMEMORY REPORTTIME RPROMPT RPROMPT2 RPS1 RPS2 SAVEHIST SECONDS SHELL SHELLOPTS \
    SHLVL SPROMPT SRANDOM STTY TERM TERMINFO TERMINFO_DIRS TIMEFMT TIMEFORMAT TMOUT TMPDIR TMPPREFIX \
    TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT TTYIDLE UID USERNAME WATCH WORDCHARS ZDOTDIR \
    aliases argv builtins cdpath commands dirstack fignore fpath funcfiletrace funcsourcetrace \
    funcstack functions functions_source functrace galiases histchars history historywords jobdirs \
    jobstates jobtexts keymaps mailpath manpath module_path modules nameddirs options parameters \
    patchars path pipestatus prompt psvar reswords saliases signals status termcap terminfo userdirs \
    usergroups watch widgets";
const SPECIAL_PREFIXES: [&str; 10] =
    ["BASH", "COMP_", "DYLD_", "LC_", "LD_", "MALLOC_", "ZLE_", "ZSH_", "dis_", "zsh_"];

pub(crate) fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn refusal(key: &str, text: &str) -> Option<&'static str> {
    if !base::word::is_identifier(key.as_bytes()) {
        Some("it is not a shell identifier; rename it with --pick NEW=KEY")
    } else if SPECIAL.split(' ').any(|name| name == key)
        || SPECIAL_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
    {
        Some("the shell or the loader acts on that name; rename it with --pick NEW=KEY")
    } else if text.contains('\0') {
        Some("a shell variable cannot hold NUL; use -r")
    } else {
        None
    }
}

pub(crate) fn exports(record: &Record) -> Result<String> {
    let lines = record.iter().map(|(key, value)| {
        let text = if value.is_null() { String::new() } else { record::bare(value) };
        match refusal(key, &text) {
            Some(why) => Err(Error::bad(format!("--shell cannot export '{key}': {why}"))),
            None => Ok(format!("export {key}={}\n", quote(&text))),
        }
    });
    lines.collect()
}
