# shows: Invalid write of size 4
# shows: fill \(shop.c:3\)
# shows: 0 bytes after a block of size 40
# shows: Conditional jump or move depends
# shows: decide \(shop.c:4\)
# shows: 64 bytes in 1 blocks are definitely lost
# shows: ERROR SUMMARY
put shop.c <<'E'
#include <stdio.h>
#include <stdlib.h>
void fill(int *a) { a[10] = 1; }
void decide(int *a) { if (a[2]) puts("yes"); }
void work(void) { for (int n = 0; n < 150; n++) fprintf(stderr, "pricing order %d\n", n); }
int main(void) { int *a = malloc(40); work(); fill(a); work(); decide(a); work(); free(a); a = malloc(64); a = 0; }
E
gcc -g shop.c && valgrind --leak-check=full --error-exitcode=1 ./a.out
