for name in $(each @NAME 40); do echo "int $name(int a, unsigned b) { int idle; return a < b; }" >"$name.c"; done
make CFLAGS='-Wall -Wextra' $(each @NAME.o 40)
