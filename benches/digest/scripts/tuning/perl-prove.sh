# modes: plain verbose
# shows: Failed test 'sums the lines'
# shows: at t/cart.t line 77
# shows: got: '41'
# shows: expected: '42'
# shows: Can't locate Shop/Tax.pm
# shows: ^Result: FAIL
{ echo 'use Test::More;'; each "ok(1, '@VERB @NOUN');" 75; echo "is(41, 42, 'sums the lines');"; each "ok(1, '@VERB @NOUN');" 75; echo 'done_testing;'; } | put t/cart.t
echo 'use Shop::Tax;' >t/tax.t
for name in $(each @NAME 70); do echo 'print "1..1\nok 1\n";' >"t/$name.t"; done
prove ${VERBOSE:+-v} t
