// The Go sides of suites/native.py. Prints the seconds that one call takes in the fastest batch.
package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"outcap"
	"outcap/opt"
)

const message = "Compiled src/parser/expression.c in 182 ms with no warnings."

type record struct {
	ID      int      `json:"id"`
	Status  string   `json:"status"`
	Tags    []string `json:"tags"`
	Message string   `json:"message"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func records(count int) (all []record) {
	for id := range count {
		all = append(all, record{id, []string{"ok", "failed"}[id%7/6], []string{"build", "linux"}, message + message})
	}
	return all
}

// job gives the work, which says whether it did its job, and how many calls that stands for.
func job(name, argument string) (work func() bool, calls int) {
	count, _ := strconv.Atoi(argument)
	text, _ := os.ReadFile(argument)
	repeat := func(say func()) {
		for range count {
			say()
		}
	}
	withCapture := func(say func(*outcap.Capture)) func() bool {
		return func() bool {
			capture := must(outcap.NewCapture(opt.SuppressConsole(true)))
			defer capture.Close()
			say(capture)
			last := capture.Command("last")
			last.Raw(message)
			return must(last.Render("")) == message+"\n"
		}
	}
	var buffer bytes.Buffer
	switch name {
	case "info":
		return withCapture(func(capture *outcap.Capture) { repeat(func() { capture.Info(message) }) }), count
	case "handler":
		return withCapture(func(capture *outcap.Capture) {
			logger := slog.New(capture.Handler())
			repeat(func() { logger.Info(message, "file", "expression.c", "ms", 182) })
		}), count
	case "slog", "slog_attributes":
		logger := slog.New(slog.NewJSONHandler(&buffer, nil))
		say := func() { logger.Info(message) }
		if name != "slog" {
			say = func() { logger.Info(message, "file", "expression.c", "ms", 182) }
		}
		return func() bool { buffer.Reset(); repeat(say); return buffer.Len() > count*len(message) }, count
	case "run":
		return func() bool { return must(outcap.Run(context.Background(), []string{argument})).Status().Success }, 1
	case "exec":
		return func() bool { return len(must(exec.Command(argument).CombinedOutput())) == 0 }, 1
	case "fit":
		data := records(count)
		return func() bool { return len(must(outcap.Fit(data)).String()) > 100 }, 1
	case "marshal":
		data := records(count)
		return func() bool { return len(must(json.Marshal(data))) <= 8192 }, 1
	case "write_lines":
		data := records(count)
		return func() bool {
			file := must(os.CreateTemp("", "bench"))
			defer os.Remove(file.Name())
			out := bufio.NewWriterSize(file, 64<<10)
			encoder := json.NewEncoder(out)
			for at := range data {
				must(0, encoder.Encode(&data[at]))
			}
			return out.Flush() == nil && file.Close() == nil
		}, 1
	case "clean", "regexp":
		input, escapes := string(text), regexp.MustCompile("\x1b(?:[@-Z\\\\-_]|\\[[0-?]*[ -/]*[@-~])")
		clean := func() string { return must(outcap.Clean(input)) }
		if name == "regexp" {
			clean = func() string { return escapes.ReplaceAllLiteralString(input, "") }
		}
		return func() bool { cleaned := clean(); return cleaned != "" && !strings.Contains(cleaned, "\x1b[") }, 1
	}
	panic(name)
}

func main() {
	work, each := job(os.Args[1], os.Args[2])
	best, spent := math.Inf(1), 0.0
	for calls := 1; spent < 0.15; {
		start := time.Now()
		for range calls {
			if !work() {
				panic("it did not do its job")
			}
		}
		seconds := time.Since(start).Seconds()
		best, spent = min(best, seconds/float64(calls*each)), spent+seconds
		if seconds < 0.01 {
			calls *= 2
		}
	}
	fmt.Printf("{\"seconds\": %g}\n", best)
}
