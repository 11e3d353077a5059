#!/bin/sh
# A spec-tools shim. Spec Kit's own script is create-new-feature.original.sh, which also answers
# --help and bad usage.
set -u
name=create-new-feature
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
# shellcheck source-path=SCRIPTDIR
. "$here/spec-tools.sh"

mode=--create numbering=--no-timestamp reuse='' short='' number='' words='' option=''
for arg; do
	case $option:$arg in
	:--json) format=--json ;;
	:--dry-run) mode=--dry-run ;;
	:--timestamp) numbering=--timestamp ;;
	:--allow-existing-branch) reuse=1 ;;
	:--short-name | :--number) option=$arg ;;
	:-h | :--help | --*:--*) original "$@" ;;
	--short-name:*) short=$arg option='' ;;
	--number:*) number=$arg option='' ;;
	*) words="$words $arg" ;;
	esac
done
[ "$numbering" = --no-timestamp ] || number=
case $option$number in *[!0-9]* | ????????*) original "$@" ;; esac
case $words in *[![:space:]]*) ;; *) original "$@" ;; esac
can_resolve spec-template || original "$@"
if [ -n "$short" ]; then
	slug=$(spec-slug -r SLUG --words 0 --max-bytes 228 -- "$short" 2>/dev/null) || original "$@"
else
	slug=$(spec-slug -r SLUG --drop-stop-words -- "$words" 2>/dev/null) || original "$@"
fi

claim() {
	tool spec-next-id "$slug" "$mode" "$numbering" --allow-outside "$format" --pick BRANCH_NAME=FEATURE_ID,SPEC_FILE,FEATURE_NUM "$@"
}

while [ "${number#0}" != "$number" ] && [ "$number" != 0 ]; do number=${number#0}; done
feature=
if [ -n "$reuse" ] && [ -n "$number" ]; then
	specs=$(tool spec-root -r SPECS_DIR) || exit 1
	for dir in "$specs"/*"$number-$slug"; do
		zeros=${dir#"$specs"/} zeros=${zeros%"$number-$slug"}
		case $zeros in *[!0]*) ;; *) feature=$dir padded=$zeros$number ;; esac
	done
fi
if [ -n "$feature" ]; then
	if [ "$mode" = --create ]; then
		[ -f "$feature/spec.md" ] || tool spec-template spec "$feature" --create --allow-outside >/dev/null || exit 1
		select_feature
	fi
	reply=$(tool spec-docs "$feature" --paths-only "$format" --pick BRANCH_NAME=FEATURE_ID,SPEC_FILE=FEATURE_SPEC) || exit 1
	reply=$(merged "$reply" "$(field FEATURE_NUM "$padded")")
else
	# To the script a number is a preference: where it is taken, the next will do.
	if [ -z "$number" ]; then
		reply=$(claim) || exit 1
	elif ! reply=$(claim --number "$number" 2>/dev/null); then
		reply=$(claim) || exit 1
		echo "Warning: number $number could not be used, so the next one was" >&2
	fi
fi
if [ "$mode" = --dry-run ] && [ "$format" = --json ]; then
	merged "$reply" '{"DRY_RUN":true}'
else
	printf '%s\n' "$reply"
fi
