# shows: Fatal Python error: Segm
# shows: line 3 in test_reads_the_header
{ printf 'import ctypes\ndef test_reads_the_header():\n    ctypes.string_at(0)\n'; } >test_z.py
each 'def test_@NAME(): pass' >test_a.py
pytest -v -p no:cacheprovider
