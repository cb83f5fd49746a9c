# shows: ^not ok \d+ prints the version
# shows: in test file shop.bats, line 6\d
# shows: "\$output" = "2.0" \]' failed
{ each '@test "@VERB a missing @NOUN file @N" { true; }' 60; printf '@test "prints the version" {\n  run echo 1.9\n  [ "$output" = "2.0" ]\n}\n'; each '@test "@VERB a broken @NOUN file @N" { true; }' 60; } >shop.bats
bats shop.bats
