"""Turns a prompt into the calls of a model that follows it to the letter.

Each `bash` block is run, in order. At a paragraph such as "Write the plan", the documents that
tests/fixtures/plugin/layouts.json lists under those words are written.
"""

import json
import re
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

from harnesses import Conversation, Harness
from isolation import REPOSITORY, Scratch
from model import Call

PLUGIN = REPOSITORY / "contrib/claude-code"

# In the order of work. The feature is resumed in the middle.
SKILLS = ["specify", "plan", "resume", "tasks", "implement"]

# How our tools, and the shell, begin a message on standard error.
COMPLAINT = re.compile(r"^(Output: )?(spec-[a-z-]+|md-[a-z-]+|wf-state|\S*bash): ", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    specs: str
    """The specs directory."""
    task: str
    """The id of the one task that is written."""
    writes: dict[str, dict[str, str]]
    """For the words that ask for documents, the name and text of each."""


LAYOUTS = {
    name: Layout(**fields)
    for name, fields in json.loads(
        (REPOSITORY / "tests/fixtures/plugin/layouts.json").read_text()
    ).items()
}


def follow(prompt: Path, harness: Harness, layout: Layout, feature: str) -> list[Call]:
    directory = harness.scratch.project / layout.specs / feature
    calls = []
    for paragraph in prompt.read_text().split("\n\n"):
        for line in re.findall(r"```bash\n\s*(.+)\n", paragraph):
            calls.append(harness.shell(line.replace("T001", layout.task)))
        for words, documents in layout.writes.items():
            if words in paragraph:
                for name, text in documents.items():
                    calls += harness.write(directory / name, text)
    return calls


class LiveTest(unittest.TestCase):
    def project(self, layout: str | None = "spec-kit") -> Scratch:
        """A project in that layout. Spec Kit's has one feature, and the others have none."""
        scratch = Scratch(Path(self.enterContext(tempfile.TemporaryDirectory())).resolve())
        if layout == "spec-kit":
            scratch.copy_in(REPOSITORY / "tests/fixtures/app")
        elif layout:
            (scratch.project / LAYOUTS[layout].specs).mkdir(parents=True)
        return scratch

    def assert_refused_only(self, conversation: Conversation, controls: list[Call]) -> None:
        """The controls were refused, and every other call ran without a complaint."""
        unexpected = [
            outcome
            for outcome in conversation.outcomes
            if outcome.refused != (outcome.call in controls)
            or (not outcome.refused and COMPLAINT.search(outcome.shown))
        ]
        self.assertFalse(unexpected, "\n".join(map(str, ["", *unexpected])))
