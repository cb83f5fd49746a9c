# shows: E0602: Undefined variable
# shows: E1120: No value for argument
# shows: C0116: Missing function
# shows: rated at
each $'def @NAME():\n    return 1' 50 >a.py; printf 'def total(price):\n    return prise\ntotal()\n' >m.py; each $'def other_@NAME():\n    return 2' 50 >z.py
pylint --persistent n a.py m.py z.py
