#!/usr/bin/env python3
"""Prints whether Claude Code asks before each line of a file, by running it.

The lines go through one conversation, in a scratch copy of tests/fixtures/app. A line that is
approved really runs, but our tools are replaced by programs that do nothing.

    $ tests/harness/verdicts.py lines.txt
    {"line": "spec-docs | sort", "asks": false}
    {"line": "echo $FOO", "asks": true, "reason": "..."}
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from harnesses import ClaudeCode
from isolation import REPOSITORY, Scratch, leave_the_network


def read_lines(path: Path) -> list[str]:
    lines = [line for line in path.read_text().split("\n") if line]
    return [json.loads(line)["line"] for line in lines] if path.suffix == ".jsonl" else lines


def make_idle_tools(directory: Path) -> Path:
    directory.mkdir()
    for tool in (REPOSITORY / "tools").glob("*.rs"):
        (directory / tool.stem).write_text("#!/bin/sh\n")
        (directory / tool.stem).chmod(0o755)
    return directory


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "lines", type=Path, help='a command on each line or, in a .jsonl file, {"line": COMMAND}'
    )
    parser.add_argument(
        "--settings",
        type=Path,
        default=REPOSITORY / "contrib/claude-code/permissions.json",
        help="the project's settings.json; by default the documented rules",
    )
    arguments = parser.parse_args()
    leave_the_network()

    lines = read_lines(arguments.lines)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        scratch = Scratch(directory, tools=make_idle_tools(directory / "idle"))
        scratch.copy_in(REPOSITORY / "tests/fixtures/app")
        shutil.copyfile(arguments.settings, scratch.project / ".claude/settings.json")
        claude = ClaudeCode(scratch)
        conversation = claude.converse([claude.shell(line) for line in lines])

    for line, outcome in zip(lines, conversation.outcomes, strict=True):
        reason = {"reason": outcome.shown} if outcome.refused else {}
        print(json.dumps({"line": line, "asks": outcome.refused, **reason}, ensure_ascii=False))


if __name__ == "__main__":
    main()
