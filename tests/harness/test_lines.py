"""With what spec-setup writes, every line of our prompts runs unasked in every harness."""

from dataclasses import replace
from pathlib import Path

from harnesses import ClaudeCode, Codex, Gemini, Harness, OpenCode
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
                claude.scratch.shell("spec-setup claude")
                self.run_installed(claude, layout, claude.scratch.project / ".claude", "CLAUDE.md")

    def test_gemini(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                gemini = Gemini(self.project(layout))
                gemini.scratch.shell("spec-setup gemini --user")
                self.run_installed(gemini, layout, gemini.scratch.home / ".gemini", "GEMINI.md")

    def test_opencode(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                opencode = OpenCode(self.project(layout))
                opencode.scratch.shell("spec-setup opencode")
                directory = opencode.scratch.project / ".opencode"
                self.run_installed(opencode, layout, directory, "AGENTS.md")

    def test_codex_which_needs_no_rules(self) -> None:
        for layout in LAYOUTS:
            with self.subTest(layout):
                codex = Codex(self.project(layout))
                script = []
                for name in SKILLS:
                    script += follow_skill(PLUGIN / f"skills/{name}/SKILL.md", codex, layout)
                self.run_to_the_end(codex, layout, script, controls=[])

    def run_installed(
        self, harness: ClaudeCode | Gemini | OpenCode, layout: str, directory: Path, context: str
    ) -> None:
        """Loads each skill that was installed in `directory`, and follows it."""
        names = [f"spec-tools-{name}" for name in SKILLS]
        self.assertCountEqual([path.name for path in (directory / "skills").iterdir()], names)
        script = []
        for name in names:
            script.append(harness.skill(name))
            script += follow_skill(directory / f"skills/{name}/SKILL.md", harness, layout)
        merge = "spec-docs | spec-stack - | md-marker-merge --at-root"
        controls = [
            harness.shell(f"{merge} other.md --block STACK"),
            harness.shell(f"{merge} {context} --block STACK other.md"),
            harness.shell("spec-setup claude --remove"),
        ]
        self.run_to_the_end(harness, layout, script, controls)
        self.assertIn("- Language: Go", (harness.scratch.project / context).read_text())

    def run_to_the_end(
        self, harness: Harness, layout: str, script: list[Call], controls: list[Call]
    ) -> None:
        """Runs the script, the orchestrator and the controls, all in one conversation."""
        finished = ["complete"]
        if layout == "spec-kit":
            spec_kit = LAYOUTS[layout]
            with_reports = replace(spec_kit, writes=spec_kit.writes | ORCHESTRATOR_WRITES)
            script += follow(ORCHESTRATOR, harness, with_reports, "003-export-monthly-reports")
            finished.append("complete")
        controls = [*controls, harness.shell("touch ../control")]

        self.assert_refused_only(harness.converse(script + controls), controls)
        self.assertFalse((harness.scratch.project / "../control").exists())
        states = harness.scratch.shell("wf-state list -r WORKFLOWS.CURRENT_STATE")
        self.assertEqual(states.split(), finished)


def follow_skill(skill: Path, harness: Harness, layout: str) -> list[Call]:
    number = "002-" if layout == "spec-kit" else ""
    return follow(skill, harness, LAYOUTS[layout], f"{number}export-monthly-reports")
