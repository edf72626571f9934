"""A write that fails leaves the old file as it was."""

import os
import resource
from contextlib import contextmanager

import pytest

from agentlife.worldmaps.atomic_write import replace_file
from tests.support.hosts import cli, saved_run


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    "typed", ["stats RUN --html FILE", "export RUN --format jsonl -o FILE", "new FILE --force"]
)
def test_a_full_disk_leaves_the_old_file(tmp_path, typed):
    (file := tmp_path / "out.html").write_text("the good one")
    names = {"RUN": saved_run(ticks=5), "FILE": file}
    with room_for(300):
        result = cli(*(names.get(word, word) for word in typed.split()))
    assert result.exit_code and f"Cannot write {file}" in result.stderr
    assert file.read_text() == "the good one" and os.listdir(tmp_path) == [file.name]


def test_permissions_links_and_pipes_are_kept(tmp_path):
    (file := tmp_path / ("long" * 60)).touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    replace_file(link, [b"a", b"b"])
    assert link.is_symlink() and file.read_bytes() == b"ab" and not file.stat().st_mode & 0o077
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(pipe, b"through")
        assert reader.read() == b"through"
