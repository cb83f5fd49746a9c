# shows: Fehler: .*summe
# shows: ^make: \*\*\*
each 'int @NAME(int a) { int frei; return a; }' 40 >a.c; cp a.c z.c
echo 'int rechne(void) { return summe; }' >m.c
LC_ALL=C.UTF-8 LANGUAGE=de make -k CFLAGS=-Wall a.o m.o z.o
