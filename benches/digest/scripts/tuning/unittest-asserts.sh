# modes: plain verbose
# shows: ^ERROR: test_port
# shows: ^KeyError: 'port'
# shows: ^RuntimeError: bad settings
# shows: ^FAIL: test_total
# shows: line \d+, in test_total
# shows: ^AssertionError: 41 != 42
# shows: ^FAIL: test_names
# shows: ^AssertionError: Lists differ
# shows: ^FAILED \(failures
put test_shop.py <<'E'
import logging, unittest
def port(settings):
    try:
        return settings["port"]
    except KeyError as error:
        raise RuntimeError("bad settings") from error
class Shop(unittest.TestCase):
    def test_port(self):
        port({})
    def test_total(self):
        self.assertEqual(20 + 21, 42)
    def test_names(self):
        self.assertEqual([f"name {n}" for n in range(30)], [f"name {n}" for n in range(31) if n != 7])
E
each "    def test_@NAME(self): logging.warning('slow @NOUN: took @N ms')" >>test_shop.py
python -m unittest ${VERBOSE:+-v}
