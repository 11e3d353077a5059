#!/bin/sh
# A spec-tools shim. Spec Kit's own script is setup-plan.original.sh, which also answers
# --help and bad usage.
set -u
name=setup-plan
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
# shellcheck source-path=SCRIPTDIR
. "$here/spec-tools.sh"

for arg; do
	[ "$arg" = --json ] || original "$@"
	format=--json
done
find_feature
[ -f "$feature/plan.md" ] || can_resolve plan-template || original "$@"

mkdir -p "$feature" || exit 1
[ -z "${SPECIFY_FEATURE_DIRECTORY:-}" ] || select_feature
if [ ! -f "$feature/plan.md" ]; then
	[ -s "$template" ] || fail 'plan-template is missing or empty, so no plan.md was created'
	tool spec-template plan "$feature" --create --allow-outside >/dev/null || exit 1
fi
print_paths FEATURE_SPEC,IMPL_PLAN,FEATURE_DIR
