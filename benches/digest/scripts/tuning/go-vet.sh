# shows: Printf format %d has arg
# shows: passes lock by value
# shows: unreachable code
module
{
  printf 'package shop\nimport ("fmt"; "sync")\n'
  each 'func @NAME() { fmt.Printf("%d", "@NOUN") }' 40
  echo 'func lock(m sync.Mutex) {}'
  echo 'func early() { return; fmt.Println() }'
  each 'func other_@NAME() { fmt.Printf("%d", "@NOUN") }' 40
} >shop.go
go vet .
