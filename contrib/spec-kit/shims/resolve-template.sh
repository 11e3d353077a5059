#!/bin/sh
# A spec-tools shim. Spec Kit's own script is resolve-template.original.sh, which also answers
# --help and bad usage.
set -u
name=resolve-template
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
# shellcheck source-path=SCRIPTDIR
. "$here/spec-tools.sh"

wanted=
for arg; do
	case $wanted:$arg in
	*:--json) format=--json ;;
	:*) wanted=$arg ;;
	*) original "$@" ;;
	esac
done
can_resolve "$wanted" || original "$@"

[ -n "$template" ] || fail "no template $wanted in $root/.specify"
[ "$format" = --json ] || exec cat "$template"
tool spec-template "$wanted" --pick TEMPLATE_NAME,TEMPLATE_CONTENT || exit 1
