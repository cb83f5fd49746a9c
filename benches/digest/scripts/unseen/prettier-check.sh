# shows: SyntaxError: Unexpected token
# shows: ^\[warn\] creates_cache
for name in $(each @NAME); do echo 'a  =  1' >"$name.js"; done; echo 'const = 1' >middle.js
prettier --check .
