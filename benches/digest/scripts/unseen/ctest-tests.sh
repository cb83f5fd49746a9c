# modes: plain verbose
# shows: sums \.+\*\*\*Failed
# shows: total is 41, not 42$
# shows: waits \.+\*\*\*Timeout
# shows: 2 tests failed out of
echo 'echo total is 41, not 42; exit 1' >sums.sh
{ each 'add_test(@NAME true)' 40; echo 'add_test(sums sh sums.sh)'; each 'add_test(other_@NAME true)' 40; echo 'add_test(waits sleep 9)'; } >CTestTestfile.cmake
ctest --timeout 1 --output-on-failure ${VERBOSE:+-V}
