import pytest


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """Gives each test a store of its own."""
    monkeypatch.setenv("OUTCAP_DIR", str(tmp_path / "store"))
    return tmp_path / "store"
