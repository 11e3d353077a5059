"""What a user has denied stays denied after spec-setup, and the rest is allowed."""

from harnesses import ClaudeCode, Codex, Gemini, Harness, OpenCode, write_json
from isolation import write
from model import Json
from prompts import LiveTest

UNDO = "spec-tasks --undo"
OPENCODE_DENIALS: Json = {"bash": {f"{UNDO} *": "deny"}, "edit": {"specs/secret/**": "deny"}}


class Denials(LiveTest):
    def assert_denied(self, harness: Harness, denies_edit: bool = False) -> None:
        scratch = harness.scratch
        scratch.shell(harness.set_up)
        allowed, denied = [harness.shell("spec-docs")], [harness.shell(f"{UNDO} T001")]
        if denies_edit:
            denied.append(harness.write(scratch.project / "specs/secret/key.md", "text")[-1])
        self.assert_refused_only(harness.converse(allowed + denied), denied)
        self.assertEqual(scratch.shell("git status --porcelain specs"), "")

    def test_claude_code(self) -> None:
        claude = ClaudeCode(self.project())
        denials = {"permissions": {"deny": [f"Bash({UNDO} *)"]}}
        write_json(claude.scratch.project / ".claude/settings.json", denials)
        self.assert_denied(claude)

    def test_gemini_even_at_a_low_priority(self) -> None:
        gemini = Gemini(self.project())
        rule = f'toolName = "run_shell_command"\ncommandPrefix = "{UNDO}"\ndecision = "deny"\n'
        write(gemini.scratch.home / ".gemini/policies/user.toml", f"[[rule]]\n{rule}priority = 1\n")
        self.assert_denied(gemini)

    def test_opencode_in_the_project(self) -> None:
        opencode = OpenCode(self.project())
        write_json(opencode.scratch.project / "opencode.json", {"permission": OPENCODE_DENIALS})
        self.assert_denied(opencode, denies_edit=True)

    def test_opencode_in_the_home(self) -> None:
        opencode = OpenCode(self.project(), {"*": "ask"} | OPENCODE_DENIALS)
        self.assert_denied(opencode, denies_edit=True)

    def test_opencode_in_the_short_form_in_the_home(self) -> None:
        opencode = OpenCode(self.project(), {"bash": "ask"})
        opencode.scratch.shell(opencode.set_up)
        control = opencode.shell("touch control")
        self.assert_refused_only(opencode.converse([control]), [control])

    def test_codex(self) -> None:
        codex = Codex(self.project())
        rule = 'prefix_rule(pattern = ["spec-tasks", "--undo"], decision = "forbidden")\n'
        write(codex.scratch.home / ".codex/rules/default.rules", rule)
        self.assert_denied(codex)


class OtherCopies(LiveTest):
    """A harness may load the copy of a skill that was written for another."""

    def test_opencode_and_gemini_run_the_line_of_either(self) -> None:
        for harness, other, contexts in [
            (OpenCode(self.project()), "claude", ["CLAUDE.md", "AGENTS.md"]),
            (Gemini(self.project()), "codex", ["AGENTS.md", "GEMINI.md"]),
        ]:
            harness.scratch.shell(f"{harness.set_up} && spec-setup {other}")
            merge = "spec-docs --need plan | spec-stack - | md-marker-merge --at-root"
            script = [harness.shell(f"{merge} {context} --block STACK") for context in contexts]
            script.insert(0, harness.skill("spec-tools-plan"))
            self.assert_refused_only(harness.converse(script), [])
