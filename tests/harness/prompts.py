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

from harnesses import Conversation, Harness, write_json
from isolation import REPOSITORY, Scratch
from model import Call, Json

PLUGIN = REPOSITORY / "contrib/claude-code"

# In the order of work. The worker, which needs a team, is in test_worker.py.
SKILLS = ["specify", "plan", "tasks", "implement", "resume"]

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
    settings: Json | None = None
    """The project's spec-tools.json."""

    def path(self, scratch: Scratch, feature: str, document: str) -> Path:
        """Where a document goes. Its name may have `{name}`, where a feature is no directory."""
        inner = document.replace("{name}", feature) if self.settings else f"{feature}/{document}"
        return scratch.project / self.specs / inner


LAYOUTS = {
    name: Layout(**fields)
    for name, fields in json.loads(
        (REPOSITORY / "tests/fixtures/plugin/layouts.json").read_text()
    ).items()
}


def documented(language: str, words: str) -> str:
    """The example in docs/agents.md that has these words."""
    page = (REPOSITORY / "docs/agents.md").read_text()
    examples: list[str] = re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)
    return next(example for example in examples if words in example)


def lines_of(text: str) -> list[str]:
    return re.findall(r"```bash\n\s*(.+)\n", text)


def follow(prompt: Path, harness: Harness, layout: Layout, feature: str) -> list[Call]:
    calls = []
    for paragraph in prompt.read_text().split("\n\n"):
        for line in lines_of(paragraph):
            calls.append(harness.shell(line.replace("T001", layout.task)))
        for words, documents in layout.writes.items():
            if words in paragraph:
                for name, text in documents.items():
                    calls += harness.write(layout.path(harness.scratch, feature, name), text)
    return calls


class LiveTest(unittest.TestCase):
    def project(self, layout: str | None = "spec-kit") -> Scratch:
        """A project in that layout. Spec Kit's has one feature, and the others have none."""
        scratch = Scratch(Path(self.enterContext(tempfile.TemporaryDirectory())).resolve())
        if layout == "spec-kit":
            scratch.copy_in(REPOSITORY / "tests/fixtures/app")
        elif layout:
            (scratch.project / LAYOUTS[layout].specs).mkdir(parents=True)
            if settings := LAYOUTS[layout].settings:
                write_json(scratch.project / "spec-tools.json", settings)
        scratch.commit()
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
