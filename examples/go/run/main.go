// Run runs a command, and prints its output if that is small, or else a digest and a search of it.
//
//	go run ./run make test
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"outcap"
	"outcap/opt"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	// After Ctrl-C there is both an error and the reply so far.
	reply, err := outcap.Run(ctx, os.Args[1:], opt.Timeout(10*time.Minute))
	if reply == nil {
		log.Fatal(err)
	}
	fmt.Print(reply)

	// Output that was too large to show is stored, and has an id.
	if id := reply.ID(); id != "" {
		matches, err := outcap.Grep(id, "error|warning", opt.IgnoreCase(), opt.Limit(5))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(matches)
	}
	if !reply.Status().Success {
		os.Exit(1)
	}
}
