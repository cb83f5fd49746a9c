# shows: error: .tax. undeclared
# shows: ^AssertionError: 41
# shows: ^ReferenceError: prise
# shows: ^-total 42
# shows: ^\+total 41
echo 'int f(void) { return tax; }' >a.c; echo 'total 42' >wanted; echo 'total 41' >got
each 'checked @NOUN @N' 900 >chatter
printf 'all: c py js golden docs\nc:\n\tcat chatter; cc -c a.c\npy:\n\tcat chatter; python -c "assert 0, 41"\njs:\n\tcat chatter; node -e prise\ngolden:\n\tcat chatter; diff -u wanted got\ndocs:\n\tcat chatter\n' >Makefile
make -k
