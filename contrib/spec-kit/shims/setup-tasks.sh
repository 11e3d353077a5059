#!/bin/sh
# A spec-tools shim. Spec Kit's own script is setup-tasks.original.sh, which also answers
# --help and bad usage.
set -u
name=setup-tasks
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
# shellcheck source-path=SCRIPTDIR
. "$here/spec-tools.sh"

keys=FEATURE_DIR,AVAILABLE_DOCS,TASKS_TEMPLATE=TEMPLATE_FILE
for arg; do
	[ "$arg" = --json ] || original "$@"
	format=--json
done
can_resolve tasks-template || original "$@"

find_feature
tool spec-docs "$feature" --require-spec --require-plan >/dev/null || exit 1
[ "$format" = --text ] || keys=$keys,TASKS_TEMPLATE_CONTENT=TEMPLATE_CONTENT
tool spec-template tasks-template "$feature" "$format" --pick "$keys" || exit 1
