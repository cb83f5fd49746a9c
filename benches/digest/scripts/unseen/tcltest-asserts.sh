# shows: ^==== sums .*FAILED
# shows: Result was:
# shows: ^41$
# shows: ^42$
# shows: Total.*Failed\s+1
{ echo 'package require tcltest; namespace import tcltest::*; configure -verbose {pass body error}'; each 'test @NAME {} -body {} -result {}' 75; echo 'test sums {adds the lines} -body {expr 20 + 21} -result 42'; each 'test other_@NAME {} -body {} -result {}' 75; echo 'cleanupTests; exit 1'; } >shop.test
tclsh shop.test
