# shows: ERROR: AddressSanitizer: heap-use-after-free
# shows: ^READ of size 4
# shows: in total .*shop.c:3
# shows: ^freed by thread
# shows: in close_cart .*shop.c:4
put shop.c <<'E'
#include <stdio.h>
#include <stdlib.h>
int total(int *a) { return a[1]; }
void close_cart(int *a) { free(a); }
int main(void) { int *a = malloc(40); for (int n = 0; n < 150; n++) fprintf(stderr, "pricing order %d\n", n); close_cart(a); return total(a); }
E
gcc -g -fsanitize=address shop.c && ./a.out
