"""Judging a model's code in bubblewrap. With no sandbox, the code is not run."""

import errno
import json
import platform
import shutil
import signal
import struct
import subprocess
import sys
import sysconfig
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from agentlife.plugins.puzzles.puzzle import Judgement, Outcome
from agentlife.sim.extend import SourceError

# By machine: its audit code, and the calls that start a process (clone, fork, vfork), open a
# socket, or take memory that no limit counts (shmget, msgget, memfd_create).
_FORBIDDEN = {
    "x86_64": (0xC000003E, (56, 57, 58, 41, 53, 29, 68, 319)),
    "aarch64": (0xC00000B7, (220, 198, 199, 194, 186, 279)),
}
_NEWER_CALLS = 424  # from here on are io_uring, clone3 and the x32 calls; Python needs none


@dataclass(frozen=True)
class Limits:
    cpu_seconds: int = 4
    wall_seconds: float = 20
    memory_bytes: int = 256 * 2**20
    output_bytes: int = 256 * 2**10


def judge(code: str, cases: list[tuple[list[Any], Any]], limits: Limits | None = None) -> Judgement:
    """Raises SourceError if there is no working sandbox."""
    limits = limits or Limits()
    resources = {
        "RLIMIT_CPU": limits.cpu_seconds,
        "RLIMIT_AS": limits.memory_bytes,
        "RLIMIT_FSIZE": limits.output_bytes,
        "RLIMIT_NOFILE": 32,
        "RLIMIT_CORE": 0,
    }
    job = {"code": code, "cases": [arguments for arguments, _ in cases], "limits": resources}
    status, lines = _run(json.dumps(job).encode(), limits)
    answers = [line[1:] for line in lines if line.startswith("=")]
    passed = sum(_is(answer, right) for answer, (_, right) in zip(answers, cases, strict=False))
    outcome: Outcome
    if status == 128 + signal.SIGXFSZ:
        outcome = "output_limit"
    elif status in (128 + signal.SIGKILL, 128 + signal.SIGXCPU):
        outcome = "time_limit"
    elif "compile_error" in lines:
        outcome = "compile_error"
    elif "memory_limit" in lines:
        outcome = "memory_limit"
    elif len(answers) != len(cases):
        outcome = "runtime_error"
    else:
        outcome = "accepted" if passed == len(cases) else "wrong_answer"
    return Judgement(outcome, passed, len(cases))


def _is(answer: str, right: object) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(json.loads(answer) == right)
    return False


def _run(job: bytes, limits: Limits) -> tuple[int, list[str]]:
    bwrap = shutil.which("bwrap")
    if not bwrap or platform.machine() not in _FORBIDDEN:
        raise SourceError("off", "no sandbox, so code is not run: install bubblewrap (Linux)")
    with TemporaryFile() as rules, TemporaryFile() as answers, TemporaryFile() as printed:
        rules.write(_seccomp_program())
        rules.seek(0)
        try:
            status = subprocess.run(
                [bwrap, "--seccomp", str(rules.fileno()), *_arguments()],
                input=job,
                stdout=answers,
                stderr=printed,
                pass_fds=(rules.fileno(),),
                env={},
                timeout=limits.wall_seconds,
            ).returncode
        except subprocess.TimeoutExpired:
            status = 128 + signal.SIGKILL
        except OSError as error:
            raise SourceError("outage", f"bubblewrap cannot start: {error.strerror}") from None
        answers.seek(0)
        printed.seek(0)
        lines = answers.read(limits.output_bytes).decode(errors="replace").splitlines()
        if not lines:  # not even the harness's "ready"
            cause = printed.read(200).decode(errors="replace")
            raise SourceError("outage", f"the sandbox does not start, so code is not run: {cause}")
        return status, lines


def _arguments() -> list[str]:
    """A read-only root with the system's libraries and Python's own, and nothing of the user's."""
    python = Path(sys.executable).resolve()
    libraries = Path(sys.base_prefix, "lib")
    visible = [
        *("/usr", "/lib", "/lib64", "/etc/ld.so.cache", python, sysconfig.get_path("stdlib")),
        *sorted(libraries.glob("libpython*.so*")),
    ]
    binds = [part for path in visible for part in ("--ro-bind-try", str(path), str(path))]
    harness = Path(__file__).with_name("harness.py").read_text(encoding="utf-8")
    return [
        *("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
        *binds,
        *("--remount-ro", "/", "--chdir", "/"),
        *(str(python), "-I", "-S", "-B", "-c", harness),
    ]


def _seccomp_program() -> bytes:
    """A classic BPF filter. RLIMIT_NPROC would not do: it does not bind root."""
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    allow, refuse = 0x7FFF0000, 0x00050000
    machine, calls = _FORBIDDEN[platform.machine()]
    program = [(load, 0, 0, 4), (if_equal, 1, 0, machine), (give, 0, 0, refuse | errno.EPERM)]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, _NEWER_CALLS)]
    program += [(give, 0, 0, refuse | errno.ENOSYS)]
    for call in calls:
        program += [(if_equal, 0, 1, call), (give, 0, 0, refuse | errno.EPERM)]
    program += [(give, 0, 0, allow)]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
