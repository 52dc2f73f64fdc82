import contextlib
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys

import pytest
from tower import RACE, TOWER, reported, run, write

import rulesdsl
from rulesdsl.host import crew, workers
from rulesdsl.host.crew import Crew
from rulesdsl.host.revision import INSTALLED
from rulesdsl.runtime.simulation.batches import Plan, Simulator
from rulesdsl.tools.balance import scheduler
from rulesdsl.tools.balance.observations import Notes
from rulesdsl.tools.balance.scheduler import Run


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return rulesdsl.load(write(tmp_path_factory.mktemp("tower"), TOWER))


@pytest.fixture
def short_jobs(monkeypatch):
    monkeypatch.setattr(crew, "ALONE_SECONDS", 0.0001)
    monkeypatch.setattr(scheduler, "JOB_SECONDS", 0.002)


def digest(game, games):
    return Simulator(game, Plan(2), game.machine("wasm")).play(games).digest


def played(players, game, games, midway=None):
    """Calls `midway` once, when some of the games have been played."""
    job, due = Run(game, Plan(2), games), [midway] if midway else []
    players.progress = lambda now: due and games / 10 < now.played < games and due.pop()()
    with contextlib.closing(players), contextlib.suppress(KeyboardInterrupt):
        players.play([job])
    assert not due
    return job.tally


def test_spawned_helpers_give_the_same_digest_even_if_one_is_killed(game, short_jobs, monkeypatch):
    monkeypatch.setattr(workers, "start_method", lambda: "spawn")
    before = set(multiprocessing.active_children())

    def kill():
        helpers = set(multiprocessing.active_children()) - before
        assert len(helpers) == 2
        helpers.pop().kill()

    assert played(Crew("wasm", 2), game, 300_000, kill).digest == digest(game, 300_000)
    assert set(multiprocessing.active_children()) == before


def test_an_interrupted_run_is_its_first_games(game, short_jobs):
    def interrupt():
        raise KeyboardInterrupt

    tally = played(Crew("wasm", 2), game, 300_000, interrupt)
    assert 0 < tally.games < 300_000 and tally.digest == digest(game, tally.games)


def test_what_is_kept_does_not_grow_with_the_games(game):
    def size(games):
        job = Run(game, Plan(2), games, notes=Notes())
        Crew("wasm").play([job])
        return len(pickle.dumps((job.tally, job.notes)))

    assert size(1500) < 1.1 * size(150)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_gives_the_results(tmp_path):
    screen, terminal = os.openpty()
    command = ["simulate", write(tmp_path, RACE), "--games", str(2**32), "--jobs", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "rulesdsl", *command],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "100"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b" left") < 4:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        output = process.stdout.read()
    os.close(screen)
    assert process.returncode == 130 and b"won by player 1" in output
    assert b"of 4,294,967,296 games" in shown and b"Traceback" not in shown
    assert shown.count(b" games, ") == shown.count(b"of 4,294,967,296 games, ")
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l"), "the cursor is hidden"


@contextlib.contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_cluster_gives_the_same_digest_with_a_worker_killed(tmp_path, short_jobs, monkeypatch):
    distributed = pytest.importorskip("distributed")
    from rulesdsl.host.cluster import Cluster

    game = rulesdsl.load(write(tmp_path / "pack", TOWER))
    (tmp_path / "pack/game.rules").unlink()
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "the workers' own"))
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    shared = ("--scheduler-file", str(tmp_path / "scheduler.json"))
    shared += ("--dashboard-address", "127.0.0.1:0")
    worker = ("worker", *shared, "--no-nanny", "--nthreads", "1")
    with (
        dask(tmp_path, "scheduler", "--port", "0", *shared),
        dask(tmp_path, *worker, "--name", "doomed") as doomed,
        dask(tmp_path, *worker),
        distributed.Client(scheduler_file=shared[1], set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        tally = played(
            Crew("wasm", 1, Cluster(client.scheduler.address, print)), game, 200_000, doomed.kill
        )
        assert doomed.wait() != 0 and tally.digest == digest(game, 200_000)
        result = run(
            "simulate",
            write(tmp_path / "pack", TOWER),
            "--players",
            2,
            "--games",
            50,
            "--cluster",
            client.scheduler.address,
        )
        assert digest(game, 50) in result.stdout
        advise = ("balance", write(tmp_path / "race", RACE), "--bot", "random", "--games", 100)
        there = reported(*advise, "--cluster", client.scheduler.address)
        assert there["advice"] and there["advice"] == reported(*advise, "--jobs", 1)["advice"]

        def pretend(installed):
            from rulesdsl.host import revision

            revision.INSTALLED = installed

        for installed, message in [
            (("rulesdsl 1.0 (revision 0)", "wasm"), "has rulesdsl 1.0 (revision 0). Install"),
            ((INSTALLED[0], "python"), "has no wasmtime"),
        ]:
            client.run(pretend, installed)
            result = run(*advise, "--cluster", client.scheduler.address)
            assert result.exit_code == 1 and message in result.stderr
            assert "The worker tcp://127.0.0.1" in result.stderr
