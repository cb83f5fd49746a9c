# shows: undefined label: 'prices'
# shows: Unknown directive type "tabel"
# shows: isn't included in any toctree
# shows: build finished with problems
touch conf.py; printf 'Shop\n====\n\n:ref:`prices`\n\n.. tabel::\n' >index.rst
for name in $(each @NAME 40); do printf 'Page\n====\n' >"$name.rst"; done
sphinx-build -W --keep-going -b text . out
