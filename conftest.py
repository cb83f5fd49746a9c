import pytest

# What outcap, or a program that the tests run, prints differently under.
SETTINGS = "BUILD_NUMBER CI COLUMNS FORCE_COLOR NO_COLOR OUTCAP_INLINE_THRESHOLD OUTCAP_OUTPUT"


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    for name in SETTINGS.split():
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """Gives each test a store of its own."""
    monkeypatch.setenv("OUTCAP_DIR", str(tmp_path / "store"))
    return tmp_path / "store"
