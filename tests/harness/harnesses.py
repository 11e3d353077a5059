"""The four harnesses: how each is pointed at the scripted model, and how it reports a refusal.

Nobody is there to answer a prompt, so a call that the harness would ask about is refused.
No harness is given a flag that skips permissions.
"""

import json
import shlex
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from isolation import PINNED_HARNESSES, Scratch, write
from model import Anthropic, Call, Google, Json, Model, OpenAi, Protocol, call_id

DUMMY_KEY = "dummy"


@dataclass(frozen=True)
class Outcome:
    call: Call
    refused: bool
    shown: str
    """What the model was shown as the result."""


@dataclass(frozen=True)
class Conversation:
    outcomes: list[Outcome]
    requests: list[str]
    """Each request as JSON. The last holds all that the model was told."""


class Harness(ABC):
    protocol: Protocol
    set_up: str
    """The line that sets it up."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch

    @abstractmethod
    def shell(self, line: str) -> Call:
        """The call that runs a line."""

    @abstractmethod
    def write(self, path: Path, text: str) -> list[Call]:
        """The calls that write a file."""

    @abstractmethod
    def skill(self, name: str) -> Call:
        """The call that loads a skill."""

    @abstractmethod
    def run(self, model: Model, prompt: str, options: list[str]) -> set[str]:
        """Holds the conversation, and gives the ids of the calls that were refused."""

    def converse(self, script: list[Call], *options: str, prompt: str = "go") -> Conversation:
        with Model(self.protocol, script) as model:
            refused = self.run(model, prompt, list(options))
        if len(model.results) < len(script):
            raise RuntimeError(f"the conversation ended at {script[len(model.results)]}")
        outcomes = [
            Outcome(call, call_id(index) in refused, shown)
            for index, (call, shown) in enumerate(zip(script, model.results, strict=True))
        ]
        return Conversation(outcomes, [json.dumps(each) for each in model.requests])


class ClaudeCode(Harness):
    protocol = Anthropic()
    set_up = "spec-setup claude"

    def __init__(self, scratch: Scratch, trusted: bool = True) -> None:
        super().__init__(scratch)
        # A linked worktree is trusted if the main one is.
        projects = {str(scratch.main_worktree): {"hasTrustDialogAccepted": trusted}}
        write_json(scratch.home / ".claude.json", {"projects": projects})

    def shell(self, line: str) -> Call:
        return Call("Bash", {"command": line})

    def write(self, path: Path, text: str) -> list[Call]:
        # A file that exists must be read before it is written.
        file = {"file_path": str(path)}
        return [Call("Read", file), Call("Write", {**file, "content": text})]

    def skill(self, name: str) -> Call:
        return Call("Skill", {"skill": name})

    def command(self, words: list[str], url: str = "") -> str:
        switches = [
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_TELEMETRY",
            "DISABLE_AUTOUPDATER",
            "DISABLE_ERROR_REPORTING",
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
            "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
        ]
        variables = dict.fromkeys(switches, "1")
        variables |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": DUMMY_KEY}
        return self.scratch.run([str(PINNED_HARNESSES / "claude"), *words], variables)

    def run(self, model: Model, prompt: str, options: list[str]) -> set[str]:
        words = ["-p", prompt, "--output-format", "stream-json", "--verbose", *options]
        events = json_lines(self.command(words, model.url))
        # In any other mode, a line could run without a rule that allows it.
        modes = {event["permissionMode"] for event in events if "permissionMode" in event}
        if modes != {"default"}:
            raise RuntimeError(f"Claude Code ran in the permission modes {modes}")
        return {
            denial["tool_use_id"]
            for event in events
            for denial in event.get("permission_denials", [])
        }


class Gemini(Harness):
    protocol = Google()
    set_up = "spec-setup gemini --user"

    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"disableLoopDetection": True},
        }
        write_json(scratch.home / ".gemini/settings.json", settings)
        trusted = {str(scratch.project): "TRUST_FOLDER"}
        write_json(scratch.home / ".gemini/trustedFolders.json", trusted)
        # Our rules for Gemini cover no documents, so this stands for the user's yes to each.
        documents = '[[rule]]\ntoolName = "write_file"\ndecision = "allow"\npriority = 100\n'
        write(scratch.home / ".gemini/policies/documents.toml", documents)

    def shell(self, line: str) -> Call:
        return Call("run_shell_command", {"command": line})

    def write(self, path: Path, text: str) -> list[Call]:
        return [Call("write_file", {"file_path": str(path), "content": text})]

    def skill(self, name: str) -> Call:
        return Call("activate_skill", {"name": name})

    def run(self, model: Model, prompt: str, options: list[str]) -> set[str]:
        words = ["-m", "gemini-2.5-pro", "-p", prompt, "--output-format", "stream-json", *options]
        variables = {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": DUMMY_KEY}
        events = json_lines(self.scratch.run([str(PINNED_HARNESSES / "gemini"), *words], variables))
        # The id of a result is the tool's name, two underscores, and the id of the call.
        return {
            event["tool_id"].partition("__")[2]
            for event in events
            if event["type"] == "tool_result" and event["status"] == "error"
        }


class OpenCode(Harness):
    protocol = Anthropic()
    set_up = "spec-setup opencode"

    def __init__(self, scratch: Scratch, permission: Json | None = None) -> None:
        super().__init__(scratch)
        # OpenCode allows everything by default, which would prove nothing.
        settings = {"permission": permission or {"*": "ask"}}
        write_json(scratch.home / ".config/opencode/opencode.json", settings)

    def shell(self, line: str) -> Call:
        return Call("bash", {"command": line, "description": "A step of the script"})

    def write(self, path: Path, text: str) -> list[Call]:
        return [Call("write", {"filePath": str(path), "content": text})]

    def skill(self, name: str) -> Call:
        return Call("skill", {"name": name})

    def run(self, model: Model, prompt: str, options: list[str]) -> set[str]:
        provider = {"options": {"baseURL": f"{model.url}/v1", "apiKey": DUMMY_KEY}}
        settings = {
            "model": "anthropic/claude-sonnet-4-5",
            "provider": {"anthropic": provider},
            "experimental": {"continue_loop_on_deny": True},
        }
        switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
        variables = {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}
        variables["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)
        words = [str(PINNED_HARNESSES / "opencode"), "run", "--format", "json", prompt, *options]
        return {
            event["part"]["callID"]
            for event in json_lines(self.scratch.run(words, variables))
            if event["type"] == "tool_use" and event["part"]["state"]["status"] == "error"
        }


class Codex(Harness):
    protocol = OpenAi()
    set_up = "spec-setup codex"

    def shell(self, line: str) -> Call:
        return Call("exec_command", {"cmd": line, "login": False})

    def write(self, path: Path, text: str) -> list[Call]:
        directory, file = shlex.quote(str(path.parent)), shlex.quote(str(path))
        return [self.shell(f"mkdir -p {directory} && printf %s {shlex.quote(text)} >{file}")]

    def skill(self, name: str) -> Call:
        # Codex tells the model where each skill is, and leaves the reading to it.
        return self.shell(f"cat .agents/skills/{name}/SKILL.md")

    def run(self, model: Model, prompt: str, options: list[str]) -> set[str]:
        settings = f"""
            model = "script"
            model_provider = "script"
            sandbox_mode = "workspace-write"
            analytics.enabled = false
            check_for_update_on_startup = false

            [model_providers.script]
            name = "script"
            base_url = "{model.url}/v1"
            env_key = "OPENAI_API_KEY"
            wire_api = "responses"

            # The scratch home lies in /tmp, and must stay outside the sandbox.
            [sandbox_workspace_write]
            exclude_slash_tmp = true
        """
        write(self.scratch.home / ".codex/config.toml", settings)
        words = [str(PINNED_HARNESSES / "codex"), "exec", prompt, *options]
        self.scratch.run(words, {"OPENAI_API_KEY": DUMMY_KEY})
        # Codex runs every line that no rule forbids. What refuses then is its sandbox.
        return {
            call_id(index)
            for index, shown in enumerate(model.results)
            if "Read-only file system" in shown or "policy forbids" in shown
        }


def json_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line]


def write_json(path: Path, value: Json) -> None:
    write(path, json.dumps(value))
