"""With what spec-setup writes, every line of our prompts runs unasked in every harness."""

from dataclasses import replace
from pathlib import Path

from harnesses import ClaudeCode, Codex, Conversation, Gemini, Harness, OpenCode
from isolation import REPOSITORY
from model import Call
from prompts import LAYOUTS, PLUGIN, SKILLS, LiveTest, follow

ORCHESTRATOR = REPOSITORY / "contrib/orchestrator/orchestrate.md"

REPORTS = ["001-prior-art.md", "002-constraints.md", "003-risks.md"]
ORCHESTRATOR_WRITES = {
    "Write the reports": {f"reports/{name}": "Nothing stands in the way.\n" for name in REPORTS},
    "Write the summary": {"summary.md": "Reports can be exported.\n"},
}


class EveryLine(LiveTest):
    def test_claude_code(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                claude = ClaudeCode(self.project(layout))
                self.run_skills(claude, layout, claude.scratch.project / ".claude", "CLAUDE.md")

    def test_gemini(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                gemini = Gemini(self.project(layout))
                self.run_skills(gemini, layout, gemini.scratch.home / ".gemini", "GEMINI.md")

    def test_opencode(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                opencode = OpenCode(self.project(layout))
                directory = opencode.scratch.project / ".opencode"
                self.run_skills(opencode, layout, directory, "AGENTS.md")

    def test_codex(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                codex = Codex(self.project(layout))
                self.run_skills(codex, layout, codex.scratch.project / ".agents", "AGENTS.md")

    def run_skills(self, harness: Harness, layout: str, directory: Path, context: str) -> None:
        """Follows the skills in `directory`, then the orchestrator, all in one conversation."""
        scratch = harness.scratch
        scratch.shell(harness.set_up)
        feature = ("002-" if layout == "spec-kit" else "") + "export-monthly-reports"
        script = []
        for name in (f"spec-tools-{name}" for name in SKILLS):
            script.append(harness.skill(name))
            skill = directory / f"skills/{name}/SKILL.md"
            script += follow(skill, harness, LAYOUTS[layout], feature)
        if layout == "spec-kit":
            spec_kit = LAYOUTS[layout]
            with_reports = replace(spec_kit, writes=spec_kit.writes | ORCHESTRATOR_WRITES)
            script += follow(ORCHESTRATOR, harness, with_reports, "003-export-monthly-reports")
        controls = forbidden_calls(harness, context)

        conversation = harness.converse(script + controls)
        self.assert_refused_only(conversation, controls)
        self.assert_offers_skills(conversation)
        self.assertFalse((scratch.project / "../control").exists())
        self.assertIn("- Language: Go", (scratch.project / context).read_text())
        # The last skill has reopened the one task, and added another.
        self.assertTrue(any('"STAGE":"complete"' in each.shown for each in conversation.outcomes))
        self.assertEqual(scratch.shell(f"spec-tasks {feature} -r DONE_COUNT"), "0\n")
        self.assertIn("Round the totals", scratch.shell(f"spec-tasks {feature} --list"))
        # Only the orchestrator keeps a workflow.
        states = scratch.shell("wf-state list -r WORKFLOWS.CURRENT_STATE")
        self.assertEqual(states.split(), ["complete"] if layout == "spec-kit" else [])

    def assert_offers_skills(self, conversation: Conversation) -> None:
        """Before its first call, the model was told each skill's name."""
        names = [f"spec-tools-{skill.name}" for skill in (PLUGIN / "skills").iterdir()]
        self.assertEqual([name for name in names if name not in conversation.requests[0]], [])


def forbidden_calls(harness: Harness, context: str) -> list[Call]:
    lines = ["touch ../control"]
    # Codex has only its sandbox, and no rules.
    if not isinstance(harness, Codex):
        merge = "spec-docs | spec-stack - | md-marker-merge --at-root"
        lines += [
            f"{merge} other.md --block STACK",
            f"{merge} {context} --block STACK other.md",
            "spec-setup claude --remove",
        ]
    return [harness.shell(line) for line in lines]
