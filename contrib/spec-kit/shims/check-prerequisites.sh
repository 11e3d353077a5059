#!/bin/sh
# A spec-tools shim. Spec Kit's own script is check-prerequisites.original.sh, which also answers
# --help and bad usage.
set -u
name=check-prerequisites
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
# shellcheck source-path=SCRIPTDIR
. "$here/spec-tools.sh"

spec='' tasks='' paths_only='' wanted='' option=''
for arg; do
	case $option:$arg in
	:--json) format=--json ;;
	:--require-spec) spec=$arg ;;
	:--require-tasks) tasks=$arg ;;
	:--include-tasks) ;; # AVAILABLE_DOCS always has tasks.md.
	:--paths-only) paths_only=1 ;;
	:--template) option=$arg ;;
	--template:*) wanted=$arg option='' ;;
	*) original "$@" ;;
	esac
done
[ -z "$option" ] || original "$@"
[ -z "$wanted" ] || can_resolve "$wanted" || original "$@"

find_feature
if [ -n "$paths_only" ]; then
	print_paths REPO_ROOT,FEATURE_DIR,FEATURE_SPEC,IMPL_PLAN,TASKS
	exit
fi
docs=$(tool spec-docs "$feature" --require-plan ${spec:+"$spec"} ${tasks:+"$tasks"} "$format" --pick FEATURE_DIR,AVAILABLE_DOCS) || exit 1
[ -s "$feature/plan.md" ] || fail "$feature/plan.md is empty"
[ -z "$wanted" ] || [ -n "$template" ] || fail "no template $wanted in $root/.specify"
if [ -n "$wanted" ] && [ "$format" = --json ]; then
	content=$(tool spec-template "$wanted" --pick TEMPLATE_CONTENT) || exit 1
	merged "$docs" "$content"
else
	printf '%s\n' "$docs"
fi
