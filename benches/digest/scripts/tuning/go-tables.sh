# modes: plain verbose
# shows: --- FAIL: TestTotal/case_0
# shows: total\(0\) = 1, want 0
# shows: --- FAIL: TestName
# shows: name is "tea"
# shows: ^panic: assignment to entry in nil map
# shows: stock/stock_test.go:3
# shows: undefined: taxRate
module
put cart/cart_test.go <<'E'
package cart
import ("fmt"; "log"; "testing")
func TestTotal(t *testing.T) { for n := range 60 { t.Run(fmt.Sprint("case ", n), func(t *testing.T) { t.Errorf("total(%d) = %d, want %d", n, n+1, n) }) } }
func TestName(t *testing.T) { t.Fatalf("name is %q", "tea") }
E
each 'func Test_@NAME(t *testing.T) { log.Print("opening @NOUN") }' 60 >>cart/cart_test.go
put stock/stock_test.go <<'E'
package stock
import "testing"
func add(m map[string]int) { m["tea"]++ }
func TestAdd(t *testing.T) { add(nil) }
E
printf 'package tax\nfunc Tax() int { return taxRate }\n' | put tax/tax.go
go test -vet=off ${VERBOSE:+-v} ./...
