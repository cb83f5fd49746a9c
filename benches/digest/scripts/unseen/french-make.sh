# shows: erreur.*somme
# shows: ^make: \*\*\*
each 'int @NAME(int a) { int libre; return a; }' 40 >a.c; cp a.c z.c
echo 'int calcule(void) { return somme; }' >m.c
LC_ALL=C.UTF-8 LANGUAGE=fr make -k CFLAGS=-Wall a.o m.o z.o
