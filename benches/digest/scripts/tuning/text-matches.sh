grep -rn 'raise .*Error' "$(python -c 'import email; print(email.__path__[0])')" --include '*.py'
