import gc

import pytest

gc.set_threshold(400_000)  # As the command does: compiling makes many objects and few cycles.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for mark in item.iter_markers("long_for"):
            if any(value in mark.args for value in item.callspec.params.values()):
                item.add_marker("long")
                break


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory, worker_id):
    """Tests neither read nor fill the user's own cache. The workers of one run share theirs."""
    top = tmp_path_factory.getbasetemp()
    cache = (top if worker_id == "master" else top.parent) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESDSL_CACHE", str(cache))
        patch.setenv("RULESDSL_SAVES", str(tmp_path_factory.mktemp("saves")))
        yield
