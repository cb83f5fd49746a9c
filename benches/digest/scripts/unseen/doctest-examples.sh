# modes: verbose
# shows: shop.py", line \d+, in shop.m_total
# shows: ^20 \+ 21$
# shows: ^Got:
# shows: ^41$
# shows: Test Failed
{ each $'def @NAME():\n    """\n    >>> 1\n    1\n    """' 100; printf 'def m_total():\n    """\n    >>> 20 + 21\n    42\n    """\n'; } >shop.py
python -m doctest -v shop.py
