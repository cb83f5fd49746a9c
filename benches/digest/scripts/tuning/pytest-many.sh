# modes: plain verbose
# shows: ZeroDivisionError
# shows: KeyError: 'tea'
# shows: IndexError
# shows: ValueError: invalid literal
# shows: AttributeError
# shows: FileNotFoundError
# shows: TypeError
# shows: assert 41 == 42
# shows: DID NOT RAISE
# shows: fixture 'bank' not found
# shows: RecursionError
# shows: UnicodeDecodeError
# shows: ^=+ 11 failed
put test_shop.py <<'E'
import logging, pytest
@pytest.fixture(autouse=True)
def chatter():
    for n in range(15): logging.warning("retrying connection %d after an error", n)
def test_share(): 1 / 0
def test_price(): {}["tea"]
def test_last(): [][0]
def test_port(): int("80x")
def test_name(): None.upper()
def test_settings(): open("settings.toml")
def test_label(): "a" + 1
def test_total(): assert sum([20, 21]) == 42
def test_refuses():
    with pytest.raises(OSError): pass
def test_pays(bank): pass
def test_tree(): test_tree()
def test_text(): b"\xff".decode()
E
pytest -p no:cacheprovider ${VERBOSE:+-vv -l}
