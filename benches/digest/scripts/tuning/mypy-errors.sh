# modes: plain pty
# shows: error: Function is missing a type annotation
# shows: error: Incompatible return value type
# shows: has no attribute "uper"
# shows: error: Argument 1 to "total"
# shows: ^Found \d+ errors
each 'def @NAME(a): return a' 60 >a.py
put m.py <<'E'
def total(price: int) -> int:
    return str(price)
total("3")
"a".uper()
E
each 'def @NAME(a): return a' 60 >z.py
mypy --strict --cache-dir /dev/null a.py m.py z.py
