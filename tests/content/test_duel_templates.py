"""Each of Duel's templates makes an add-on that passes its own scenario."""

from string import Template

import pytest
from click.testing import CliRunner

from rulesdsl.apps.cli.main import main
from rulesdsl.resources import bundled

MANIFEST = 'name: extra\nversion: 1.0.0\nlanguage: 1\nrequires: {duel: "1"}\n'


@pytest.mark.parametrize("kind", ["card", "guild", "wonder", "token"])
@pytest.mark.long
def test_a_template_is_a_working_add_on(tmp_path, kind):
    template = bundled("content") / "duel" / "templates" / f"{kind}.rules.template"
    rules = Template(template.read_text("utf-8")).substitute(name="Old_Mint", title="Old Mint")
    (tmp_path / "pack.yaml").write_text(MANIFEST, "utf-8")
    (tmp_path / "mint.rules").write_text(rules, "utf-8")
    run = CliRunner().invoke(main, ["test", str(tmp_path), "--games", "5"])
    assert run.exit_code == 0, run.output
    assert "1 of 1 scenario" in run.output
