# modes: verbose
# shows: Error Trace:.*shop_test.go:3
# shows: ^expected: 42
# shows: ^actual +: 41
# shows: --- FAIL: TestSums
# shows: Received unexpected error
# shows: open prices.csv: no such
# shows: --- FAIL: TestLoads
module
put shop_test.go <<'E'
package shop
import ("os"; "testing"; "github.com/stretchr/testify/assert")
func TestSums(t *testing.T) { assert.Equal(t, 42, 41) }
func TestLoads(t *testing.T) { _, err := os.Open("prices.csv"); assert.NoError(t, err) }
E
each 'func Test_@NAME(t *testing.T) { t.Log("got @NOUN @N") }' 90 >>shop_test.go
go get -t github.com/stretchr/testify/assert@v1.9.0 && go test -vet=off -v .
