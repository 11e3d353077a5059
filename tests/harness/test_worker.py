"""With what docs/agents.md lists, the worker skill's lines run unasked in a linked worktree."""

import json

from harnesses import ClaudeCode, Codex, Gemini, Harness, OpenCode
from isolation import Scratch, write
from prompts import PLUGIN, LiveTest, documented, lines_of

FIND, CLAIM, DONE, BLOCK, ADD = lines_of((PLUGIN / "skills/worker/SKILL.md").read_text())
MERGE = "git merge --no-edit main"


class Worker(LiveTest):
    def worktree(self, set_up: str) -> Scratch:
        """Of the fixture's T002, T003 and T004, the main worktree has just done the first."""
        scratch = self.project()
        scratch.shell(f"{set_up} && spec-setup git")
        scratch.commit()
        scratch.move_to_worktree("ann")
        scratch.shell(f"cd ../app && {CLAIM} && {DONE.replace('T001', 'T002')}")
        return scratch

    def assert_works(self, harness: Harness, *options: str) -> None:
        done, block = DONE.replace("T001", "T003"), BLOCK.replace("T001", "T004")
        lines = [FIND, CLAIM, done, CLAIM, MERGE, CLAIM, block, ADD]
        script = [harness.skill("spec-tools-worker"), *map(harness.shell, lines)]
        conversation = harness.converse(script, *options)
        self.assert_refused_only(conversation, [])
        self.assertIn(MERGE, conversation.outcomes[4].shown)
        counts = harness.scratch.shell("spec-tasks --pick DONE_COUNT,OPEN_COUNT,BLOCKED.ID")
        expected = {"DONE_COUNT": 3, "OPEN_COUNT": 2, "BLOCKED": [{"ID": "T004"}]}
        self.assertEqual(json.loads(counts), expected)
        self.assertEqual(harness.scratch.shell("git status --porcelain specs"), "")

    def test_claude_code(self) -> None:
        self.assert_works(ClaudeCode(self.worktree(ClaudeCode.set_up)))

    def test_gemini(self) -> None:
        gemini = Gemini(self.worktree(Gemini.set_up))
        write(gemini.scratch.home / ".gemini/policies/worker.toml", documented("toml", "git add"))
        self.assert_works(gemini)

    def test_opencode(self) -> None:
        rules = json.loads(documented("json", "git add"))["permission"]
        self.assert_works(OpenCode(self.worktree(OpenCode.set_up), {"*": "ask"} | rules))

    def test_codex(self) -> None:
        codex = Codex(self.worktree(Codex.set_up))
        git = codex.scratch.main_worktree / ".git"
        self.assert_works(codex, "--add-dir", str(git), "--add-dir", str(git / "worktrees/ann"))

    def test_codex_cannot_commit_as_it_comes(self) -> None:
        codex = Codex(self.worktree(Codex.set_up))
        done = codex.shell(DONE.replace("T001", "T003"))
        self.assert_refused_only(codex.converse([codex.shell(CLAIM), done]), [done])
