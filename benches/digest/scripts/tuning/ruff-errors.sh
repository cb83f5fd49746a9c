# modes: plain pty
# shows: F401 .*imported but unused
# shows: F821 Undefined name
# shows: m.py:2:
# shows: E711 Comparison
# shows: F841 Local variable
# shows: ^Found \d+ errors
each 'import @NAME' 40 >a.py
printf 'def total(price):\n    return prise == None\n' >m.py
each $'def @NAME():\n    @NOUN = 1' 30 >z.py
ruff check --isolated --no-cache --select E,F .
