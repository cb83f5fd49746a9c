# shows: test_waits_for_the_lock
{ each 'def test_@NAME(): pass'; printf 'def test_waits_for_the_lock():\n    __import__("time").sleep(99)\n'; } >test_a.py
timeout 8 pytest -v -p no:cacheprovider
