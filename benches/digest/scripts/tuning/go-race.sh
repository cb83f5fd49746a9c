# modes: verbose
# shows: ^WARNING: DATA RACE
# shows: ^(Read|Write) at 0x
# shows: shop_test.go:6
# shows: ^Previous (write|read) at
# shows: shop_test.go:5
# shows: --- FAIL: TestCount
module
put shop_test.go <<'E'
package shop
import ("testing"; "time")
var count int
func look() int { time.Sleep(time.Second / 20); return count }
func bump() { count = 2 }
func TestCount(t *testing.T) { go bump(); if look() > 5 { t.Log("many") } }
E
each 'func Test_@NAME(t *testing.T) {}' >>shop_test.go
go test -vet=off -race -v .
