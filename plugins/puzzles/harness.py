"""Runs inside the sandbox: calls a solution on each case and prints what it returns.

It is never told the right answers, so a solution that tampers with it can only mislead itself.
"""

import json
import os
import resource
import signal
import sys
from typing import Any


def main() -> None:
    job = json.load(sys.stdin)
    for name, most in job["limits"].items():
        resource.setrlimit(getattr(resource, name), (most, most))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    report = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever the solution prints stays apart from its answers
    print("ready", file=report)
    try:
        program = compile(job["code"], "solution", "exec")
    except (SyntaxError, ValueError):
        print("compile_error", file=report)
        return
    try:
        names: dict[str, Any] = {"__name__": "solution"}
        exec(program, names)
        for arguments in job["cases"]:
            print("=" + json.dumps(names["solve"](*arguments)), file=report)
    except MemoryError:
        names.clear()
        print("memory_limit", file=report)
    except BaseException:
        print("runtime_error", file=report)


if __name__ == "__main__":
    main()
