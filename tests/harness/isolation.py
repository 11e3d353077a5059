"""Keeps a harness away from the network, and from the programs and settings of the machine."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILT_TOOLS = REPOSITORY / "target/debug"
PINNED_HARNESSES = REPOSITORY / "target/harnesses/node_modules/.bin"

# From <linux/sockios.h> and <net/if.h>.
SET_INTERFACE_FLAGS = 0x8914
INTERFACE_UP = 1


def leave_the_network() -> None:
    """Starts this program again in a network namespace of its own, which has only loopback."""
    if "SPEC_TOOLS_ISOLATED" not in os.environ:
        unshare = ["unshare", "--map-current-user", "--keep-caps", "--net"]
        os.execvpe("unshare", unshare + sys.orig_argv, os.environ | {"SPEC_TOOLS_ISOLATED": "1"})
    require_only_loopback()
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))


def require_only_loopback() -> None:
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        sys.exit(f"a harness may run only where loopback is the one interface, not {interfaces}")


class Scratch:
    """A home directory and an empty git project side by side, and the environment for them."""

    def __init__(self, directory: Path, tools: Path = BUILT_TOOLS) -> None:
        self.home = directory / "home"
        self.project = self.main_worktree = directory / "app"
        programs = directory / "bin"
        temporary = directory / "tmp"
        for path in (self.home, self.project, programs, temporary):
            path.mkdir()
        # Only node itself is lent: its directory may also hold the user's own harnesses.
        (programs / "node").symlink_to(shutil.which("node") or sys.exit("node is not installed"))
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{tools}:{programs}:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "TMPDIR": str(temporary),
            "LANG": "C.UTF-8",
        }
        write(self.home / ".gitconfig", "[user]\nname = test\nemail = test@example.com\n")
        self.shell("git init -q -b main")

    def commit(self) -> None:
        self.shell("git add -A && git commit -q --allow-empty -m start")

    def move_to_worktree(self, name: str) -> None:
        """Makes a linked worktree beside the project, which is the project from now on."""
        self.shell(f"git worktree add -q ../{name}")
        self.project = self.project.with_name(name)

    def copy_in(self, fixture: Path) -> None:
        shutil.copytree(fixture, self.project, dirs_exist_ok=True)

    def run(self, words: list[str], variables: dict[str, str] | None = None) -> str:
        """Runs a program in the project, which must succeed, and gives its standard output."""
        require_only_loopback()
        done = subprocess.run(
            words,
            cwd=self.project,
            env=self.environment | (variables or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=1800,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(
                f"{words} exited {done.returncode}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
            )
        return done.stdout

    def shell(self, line: str) -> str:
        return self.run(["sh", "-c", line])


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
