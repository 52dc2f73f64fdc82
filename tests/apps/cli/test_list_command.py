from click.testing import CliRunner
from small_packs import make_pack

from rulesdsl.apps.cli.main import main


def run(*words):
    return CliRunner().invoke(main, words)


def test_an_add_on_is_not_tried_on_every_bundled_game():
    assert run("list", "--with", "amazons-fan").exit_code == 2


def test_the_check_that_is_offered_shows_an_add_ons_errors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_pack(tmp_path / "more", "requires: connect-four\n", {"a.rules": "$"})
    result = run("list", "connect-four", "--with", "more")
    assert result.exit_code == 1 and result.output.endswith(" --with more`.\n")
