# shellcheck shell=sh
# What the spec-tools shims share. Each sources this, having set $here and $name.
#
# They keep to the scripts' own rules where those are not the tools' rules: the root is the nearest
# .specify, SPECIFY_FEATURE is only a label, no feature is guessed, and every failure is exit 1.

: "${here:?}" "${name:?}"
format=--text
exec </dev/null

original() {
	exec bash "$here/$name.original.sh" "$@"
}

fail() {
	printf 'ERROR: %s\n' "$1" >&2
	exit 1
}

# Runs a tool in the project.
tool() {
	SPECIFY_FEATURE='' "$@" --root "${root:-/}"
}

# Sets $feature to the feature's directory, which need not exist.
find_feature() {
	feature=$(tool spec-docs --paths-only --shell --pick found=FEATURE_SOURCE,feature=FEATURE_DIR) || exit 1
	eval "$feature"
	# The scripts know the variable and this checkout's own pointer, and no other source.
	case ${found:?} in
	env) true ;;
	pointer) [ -f "$root/.specify/feature.json" ] ;;
	*) false ;;
	esac || fail 'no current feature; set SPECIFY_FEATURE_DIRECTORY, or run: spec-docs FEATURE --select'
}

select_feature() {
	case ${SPECIFY_FEATURE_NO_PERSIST:-} in
	1 | true) ;;
	*) tool spec-docs "$feature" --select --paths-only --allow-outside >/dev/null || exit 1 ;;
	esac
}

# Succeeds unless template $1 is one that only the original can give, such as a composed one.
# Sets $template to its file, or to nothing if there is none.
can_resolve() {
	case $1 in '' | -* | *[!a-z0-9-]*) return 1 ;; esac
	template=$(tool spec-template "$1" -r TEMPLATE_FILE 2>/dev/null) || [ $? -eq 1 ] || return 1
	# The scripts know no short names.
	case $template in '' | */"$1".md) ;; *) return 1 ;; esac
}

# Prints a reply of the one key $1, whose value $2 needs no escaping.
field() {
	if [ "$format" = --json ]; then printf '{"%s":"%s"}' "$1" "$2"; else printf '%s: %s' "$1" "$2"; fi
}

# Prints two replies as one.
merged() {
	if [ "$format" = --json ]; then
		printf '%s,%s\n' "${1%\}}" "${2#\{}"
	else
		printf '%s\n%s\n' "$1" "$2"
	fi
}

# Prints the keys $1 of the feature, and BRANCH.
print_paths() {
	if [ -z "${SPECIFY_FEATURE:-}" ]; then
		tool spec-docs "$feature" --paths-only "$format" --pick "$1,BRANCH" 2>/dev/null || exit 1
		return
	fi
	paths=$(tool spec-docs "$feature" --paths-only "$format" --pick "$1" 2>/dev/null) || exit 1
	merged "$paths" "$(field BRANCH "$SPECIFY_FEATURE")"
}

for program in spec-root spec-slug spec-next-id spec-docs spec-template; do
	command -v "$program" >/dev/null || original "$@"
done
# A label that JSON would have to escape is the original's to print.
case ${SPECIFY_FEATURE:-} in *[\"\\[:cntrl:]]*) original "$@" ;; esac

if [ -n "${SPECIFY_INIT_DIR:-}" ]; then
	root=$SPECIFY_INIT_DIR
	[ -d "$root/.specify" ] || fail "SPECIFY_INIT_DIR is not a Spec Kit project: $root"
else
	root=$PWD
	while [ -n "$root" ] && [ ! -d "$root/.specify" ]; do root=${root%/*}; done
	[ -d "$root/.specify" ] || root=$here/../../..
fi
