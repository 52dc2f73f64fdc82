"""Two writers of one file, and writers that are killed."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulesdsl.host.files import ChangedElsewhere, GuardedFile, remove_drafts


def test_a_stale_writer_is_refused_until_it_reads_again(tmp_path):
    one, other = GuardedFile(tmp_path / "game"), GuardedFile(tmp_path / "game")
    one.write(b"1")
    with pytest.raises(ChangedElsewhere):
        other.write(b"a new game")
    other.read()
    other.write(b"2")
    with pytest.raises(ChangedElsewhere):
        one.write(b"stale")
    assert one.read() == b"2"
    one.write(b"3")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"3"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot lock a folder")
def test_of_writers_at_the_same_moment_one_wins(tmp_path):
    def wins(number):
        try:
            GuardedFile(tmp_path / "game").write(b"%d" % number)
        except ChangedElsewhere:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(wins, range(8))) == 1


@pytest.mark.parametrize("dies_in", ["fsync", "replace"])
def test_a_killed_writer_leaves_the_old_file_and_no_draft(tmp_path, dies_in):
    (tmp_path / "game").write_bytes(b"old")
    (tmp_path / ".notes.tmp").write_bytes(b"the user's own")
    program = (
        "import os, sys; from rulesdsl.host.files import write_atomically;"
        f"os.{dies_in} = lambda *_: os._exit(9); write_atomically(sys.argv[1], b'new')"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path / "game"]).returncode == 9
    if (dies_in, sys.platform) != ("fsync", "linux"):
        remove_drafts(tmp_path)
    assert sorted(os.listdir(tmp_path)) == [".notes.tmp", "game"]
    assert (tmp_path / "game").read_bytes() == b"old"
