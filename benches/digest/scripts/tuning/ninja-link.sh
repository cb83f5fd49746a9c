# modes: plain verbose pty
# shows: ^FAILED: shop
# shows: multiple definition of .total
# shows: undefined reference to .tax_rate
# shows: ^ninja: build stopped
for name in $(each @NAME 30); do echo "int tax_rate(void); int $name(int a) { int idle; return tax_rate(); }" >"$name.c"; done
echo 'int total; int main(void) {}' >main.c; echo 'int total = 1;' >total.c
printf 'cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nfile(GLOB ALL *.c)\nadd_executable(shop ${ALL})\n' >CMakeLists.txt
cmake -GNinja -Bbuild -DCMAKE_C_FLAGS=-Wall && ninja -j1 -C build ${VERBOSE:+-v}
