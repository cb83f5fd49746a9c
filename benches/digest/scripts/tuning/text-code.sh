cat "$(python -c 'import subprocess; print(subprocess.__file__)')"
