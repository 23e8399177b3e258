"""Running Lean where it has no network, can write nowhere, and reads only what it needs."""

import os
import subprocess
from functools import cache
from pathlib import Path

from lemmata.envs.lean.toolchain import Toolchain
from lemmata.envs.programs import find_program

_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/nix", "/etc/ld.so.cache", "/etc/alternatives")


def launch_bare(tools: Toolchain, _project: Path | None) -> tuple[list[str], dict[str, str]]:
    """Even without a sandbox, Lean has no use for the trainer's tokens and keys."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    return [str(tools.server), str(tools.root)], kept | {"LEAN_PATH": tools.lean_path}


def launch_confined(tools: Toolchain, project: Path | None) -> tuple[list[str], dict[str, str]]:
    command, environment = launch_bare(tools, project)
    return _confined(command, tools, project), environment


@cache
def why_unavailable(tools: Toolchain, project: Path | None) -> str | None:
    if find_program("bwrap") is None:
        return "bubblewrap is not installed"
    command = _confined([str(tools.root / "bin" / "lean"), "--version"], tools, project)
    trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return f"bubblewrap does not work here: {trial.stderr.strip()}" if trial.returncode else None


def _confined(command: list[str], tools: Toolchain, project: Path | None) -> list[str]:
    paths = [*_SYSTEM, tools.root, tools.server, project, *tools.lean_path.split(os.pathsep)]
    readable = [str(Path(path).absolute()) for path in paths if path]
    options = [word for path in readable for word in ("--ro-bind-try", path, path)]
    options += ["--proc", "/proc", "--dev", "/dev"]
    options += [word for path in ("/proc", "/dev", "/") for word in ("--remount-ro", path)]
    options += ["--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent"]
    # To the kernel a parent is a thread, which may end long before its process. A shell has one.
    shell = ["/bin/sh", "-c", '"$@"; exit', "sh"]
    return [*shell, find_program("bwrap") or "bwrap", *options, "--", *command]
