"""The plugin, and what docs/agents.md says of hooks and trust, in a running Claude Code."""

import json

from harnesses import ClaudeCode, write_json
from isolation import REPOSITORY
from model import Json
from prompts import LAYOUTS, PLUGIN, SKILLS, LiveTest, documented, follow

WITH_PLUGIN = ("--plugin-dir", str(PLUGIN))
NEXT_TASK = "Hash passwords"


def documented_settings(key: str) -> Json:
    """The example in docs/agents.md that has this key."""
    settings: Json = json.loads(documented("json", f'"{key}"'))
    return settings


def hook(event: str, command: str) -> Json:
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}


class ClaudeTest(LiveTest):
    def claude(self, settings: Json, trusted: bool = True) -> ClaudeCode:
        claude = ClaudeCode(self.project(), trusted)
        write_json(claude.scratch.project / ".claude/settings.json", settings)
        return claude


class Plugin(ClaudeTest):
    def test_it_and_the_marketplace_are_valid(self) -> None:
        for directory in (PLUGIN, REPOSITORY):
            printed = self.claude({}).command(["plugin", "validate", "--strict", str(directory)])
            self.assertIn("Validation passed", printed)

    def test_it_installs_from_a_checkout(self) -> None:
        claude = self.claude(documented_settings("permissions"))
        claude.command(["plugin", "marketplace", "add", str(REPOSITORY)])
        claude.command(["plugin", "install", "spec-tools@spec-tools"])
        conversation = claude.converse([claude.skill(f"spec-tools:{name}") for name in SKILLS])
        self.assert_refused_only(conversation, [])
        self.assertIn(NEXT_TASK, conversation.requests[0])
        self.assertIn("Implement the current feature.", conversation.requests[-1])

    def test_each_skill_grants_what_it_needs_with_no_settings(self) -> None:
        claude = self.claude({})
        control = claude.shell("spec-docs | spec-stack - | md-marker-merge other.md")
        for name in SKILLS:
            skill = PLUGIN / f"skills/{name}/SKILL.md"
            script = follow(skill, claude, LAYOUTS["spec-kit"], "002-export-monthly-reports")
            if name == "resume":
                script.append(claude.skill("spec-tools:tasks"))
            prompt = f"/spec-tools:{name} it's $(urgent)"
            conversation = claude.converse([*script, control], *WITH_PLUGIN, prompt=prompt)
            self.assert_refused_only(conversation, [control])
            self.assertIn("ARGUMENTS: it's $(urgent)", conversation.requests[0])
        self.assertEqual(claude.scratch.shell("spec-tasks -r OPEN_COUNT"), "2\n")

    def test_a_projects_rules_count_only_in_a_trusted_folder(self) -> None:
        for trusted in (True, False):
            claude = self.claude(documented_settings("permissions"), trusted)
            line = claude.shell("spec-root")
            self.assert_refused_only(claude.converse([line]), [] if trusted else [line])


class Hooks(ClaudeTest):
    def test_the_next_tasks_are_shown_at_the_start_and_after_compaction(self) -> None:
        claude = self.claude({})
        claude.scratch.shell(claude.set_up)
        self.assertIn(NEXT_TASK, claude.converse([]).requests[0])

        # This task is added in mid-conversation, so only the hook can tell the model of it.
        tasks = claude.scratch.project / "specs/001-user-login/tasks.md"
        tasks.write_text("- [ ] T009 Lock the account\n")
        claude.converse([], "--continue", prompt="/compact")
        tasks.write_text("- [ ] T010 Send the mail\n")
        self.assertIn("Lock the account", claude.converse([], "--continue").requests[0])

    def test_the_model_hears_nothing_in_a_project_without_specs(self) -> None:
        claude = ClaudeCode(self.project(layout=None))
        self.assertNotIn("SessionStart", claude.converse([], *WITH_PLUGIN).requests[0])

    def test_the_model_is_shown_text_but_not_json(self) -> None:
        for line, shown in [("spec-tasks --text", True), ("spec-tasks", False)]:
            claude = self.claude(hook("SessionStart", line))
            self.assertEqual(NEXT_TASK in claude.converse([]).requests[0], shown, line)

    def test_exit_2_blocks_a_prompt_and_exit_1_does_not(self) -> None:
        for line, reaches_model in [("wf-state status", False), ("spec-docs 99", True)]:
            claude = self.claude(hook("UserPromptSubmit", line))
            self.assertEqual(bool(claude.converse([]).requests), reaches_model, line)

    def test_the_stop_gate_sends_the_model_back_once(self) -> None:
        claude = self.claude(documented_settings("Stop"))
        self.assertEqual(len(claude.converse([]).requests), 1)

        claude.scratch.shell("spec-tasks --claim .")
        requests = claude.converse([]).requests
        self.assertEqual(len(requests), 2)
        self.assertIn("You hold a task", requests[1])

        claude.scratch.shell("spec-tasks --done T002")
        self.assertEqual(len(claude.converse([]).requests), 1)
