import pytest


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESDSL_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("RULESDSL_SAVES", str(tmp_path_factory.mktemp("saves")))
        yield
