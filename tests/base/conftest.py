import pytest
import tiny_base


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GISTILL_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    tiny_base.save(folder := tmp_path_factory.mktemp("base"))
    return folder
