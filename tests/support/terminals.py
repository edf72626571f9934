"""Real terminals for tests: a tmux server of our own, and OpenSSH on loopback."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.hosts import wait_until

_PASSED_ON = ("XDG_", "AGENTLIFE_", "HF_")


class Tmux:
    """One window at a time, running a shell command."""

    def __init__(self, folder):
        self._base = ["tmux", "-u", "-f", os.devnull, "-S", str(Path(folder) / "tmux")]
        self._count = 0

    def __call__(self, *args):
        done = subprocess.run([*self._base, *map(str, args)], capture_output=True, check=True)
        return done.stdout.decode(errors="replace")

    def start(self, argv, size=(120, 36)):
        self._count += 1
        name = f"w{self._count}"
        line = f"{shlex.join(map(str, argv))}; echo ended with $?; sleep 600"
        self("new-session", "-d", "-s", name, "-x", size[0], "-y", size[1], line)
        return Window(self, name)


class Window:
    def __init__(self, tmux, name):
        self._tmux = tmux
        self._name = name

    def text(self, styled=False):
        return self._tmux("capture-pane", "-p", *["-e"] * styled, "-t", self._name)

    def wait_for(self, words):
        try:
            return wait_until(lambda: words in (text := self.text()) and text)
        except AssertionError:
            raise AssertionError(f"{words!r} never showed in:\n{self.text()}") from None

    def press(self, *keys):
        self._tmux("send-keys", "-t", self._name, *keys)

    def resize(self, columns, rows):
        self._tmux("resize-window", "-t", self._name, "-x", columns, "-y", rows)

    def ask(self, field):
        return self._tmux("display-message", "-p", "-t", self._name, f"#{{{field}}}").strip()


@contextmanager
def tmux_server():
    with tempfile.TemporaryDirectory(prefix="tmux") as folder:
        tmux = Tmux(folder)
        try:
            yield tmux
        finally:
            if tmux._count:
                tmux("kill-server")


@contextmanager
def ssh_server(folder):
    """Yields a function from a command, and its variables, to the `ssh` line that runs it."""
    sshd = shutil.which("sshd", path=os.environ["PATH"] + ":/usr/sbin:/usr/local/sbin")
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / name], check=True)
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # sshd's own, missing until it has once run
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder / 'host'}\nPidFile none\n"
        f"AuthorizedKeysFile {folder / 'user.pub'}\nStrictModes no\nPasswordAuthentication no\n"
        "KbdInteractiveAuthentication no\n"
    )
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")

    def listening():
        assert server.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def ssh(argv, terminal=True, **variables):
        passed = {k: v for k, v in os.environ.items() if k.startswith(_PASSED_ON)}
        settings = [f"{k}={v}" for k, v in (passed | {"LANG": "C.UTF-8"} | variables).items()]
        return [
            *("ssh", "-tt" if terminal else "-T", "-F", os.devnull, "-p", str(port)),
            *("-i", str(folder / "user"), "-o", f"UserKnownHostsFile={folder / 'known'}"),
            *("-o", "BatchMode=yes", "-o", "IdentitiesOnly=yes", f"{getpass.getuser()}@127.0.0.1"),
            shlex.join(["env", *settings, *argv]),
        ]

    server = subprocess.Popen([sshd, "-D", "-f", folder / "sshd_config", "-E", folder / "log"])
    try:
        wait_until(listening)
        yield ssh
    finally:
        server.terminate()
        server.wait()
