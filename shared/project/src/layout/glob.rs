//! The globs of OpenSpec's schemas, such as `specs/**/*.md`. They know `*` and `**`.

pub(crate) fn is_glob(text: &str) -> bool {
    text.contains('*')
}

/// Whether `path`, whose parts are joined by `/`, fits `glob`.
pub(crate) fn glob_matches(glob: &str, path: &str) -> bool {
    let part_fits = |part: &&str, name: &&str| {
        fits(part.as_bytes(), name.as_bytes(), |&byte| byte == b'*', |a, b| a == b)
    };
    let [glob, path] = [glob, path].map(|text| text.split('/').collect::<Vec<_>>());
    fits(&glob, &path, |part| *part == "**", part_fits)
}

/// Whether `items` fit `pattern`, in which a star stands for any number of them.
fn fits<T>(
    pattern: &[T],
    items: &[T],
    is_star: impl Fn(&T) -> bool,
    is_same: impl Fn(&T, &T) -> bool,
) -> bool {
    // Whether the pattern so far fits the first 0, 1, 2... items.
    let mut reached: Vec<_> = (0..=items.len()).map(|count| count == 0).collect();
    for wanted in pattern {
        let before = reached.clone();
        reached[0] &= is_star(wanted);
        for (index, item) in items.iter().enumerate() {
            reached[index + 1] = if is_star(wanted) {
                before[index + 1] || reached[index]
            } else {
                before[index] && is_same(wanted, item)
            };
        }
    }
    reached[items.len()]
}

#[test]
fn stars_stand_for_letters_and_for_directories() {
    for (glob, path, expected) in [
        ("specs/**/*.md", "specs/spec.md", true),
        ("specs/**/*.md", "specs/a/b/spec.md", true),
        ("specs/**/spec.md", "specs/a/notes.md", false),
        ("adrs/*.md", "adrs/old/1.md", false),
        ("adr-*-*.md", "adr-1-x.md", true),
        ("*.md", "a.mdx", false),
    ] {
        assert_eq!(glob_matches(glob, path), expected, "{glob} {path}");
    }
}
