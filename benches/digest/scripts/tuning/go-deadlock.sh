# shows: ^fatal error: all goroutines are asleep
# shows: ^goroutine 1 \[
# shows: main.go:4
module
put main.go <<'E'
package main
import "log"
func worker(jobs chan int) { <-jobs }
func drain(done chan int) { <-done }
func main() { for n := range 200 { log.Print("starting worker ", n); go worker(make(chan int)) }; drain(make(chan int)) }
E
go run .
