package outcap_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"outcap"
	"outcap/opt"
)

func shell(script string) []string { return []string{"sh", "-c", script} }

func TestRun(t *testing.T) {
	t.Setenv("GONE", "here")
	argv := append(shell(`od -An -tx1 | tr -d ' '; echo "[$1] $A ${GONE-unset}" >&2; exit 3`), "sh", "")
	reply := must(outcap.Run(t.Context(), argv, opt.Input([]byte{0, 255}), opt.Env("A=b=c", "GONE")))
	var streams outcap.Streams
	equal(t, reply.Decode(&streams), nil)
	equal(t, streams, outcap.Streams{Stdout: "00ff\n", Stderr: "[] b=c unset\n"})
	equal(t, *reply.Status().ExitCode, 3)
	equal(t, must(outcap.Run(t.Context(), shell("sleep 20"), opt.Timeout(time.Nanosecond))).Status().TimedOut, true)
	fails(t, second(outcap.Run(t.Context(), []string{"no-such-program"})), "COMMAND_NOT_FOUND")
	fails(t, second(outcap.Run(t.Context(), nil)), "INVALID_ARGUMENT")
	has(t, second(outcap.Run(t.Context(), shell("true"), opt.Env("A=caf\xe9"))), "valid UTF-8")
}

func TestAContextEndsTheCommandAndKeepsItsOutput(t *testing.T) {
	started := t.TempDir() + "/started"
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for second(os.Stat(started)) != nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	reply, err := outcap.Run(ctx, shell("echo so far; : > "+started+"; sleep 20"))
	equal(t, err, context.Canceled)
	has(t, reply, "Failed: cancelled", "so far")
	equal(t, second(outcap.Run(ctx, []string{"rm", started})), context.Canceled)
	equal(t, second(os.Stat(started)), nil)
}

// A library's SIGCHLD handler has crashed Go programs, and one that waits for any child steals statuses.
func TestOSExecWorksBesideIt(t *testing.T) {
	must(outcap.Run(t.Context(), []string{"true"}))
	var all sync.WaitGroup
	for range 4 {
		all.Add(1)
		go func() {
			defer all.Done()
			for code := range 50 {
				argv := shell(fmt.Sprint("exit ", code))
				command := exec.Command(argv[0], argv[1:]...)
				command.Run()
				equal(t, command.ProcessState.ExitCode(), code)
				equal(t, *must(outcap.Run(t.Context(), argv)).Status().ExitCode, code)
			}
		}()
	}
	all.Wait()
}

func TestSignalsStillArriveAndDisturbNothing(t *testing.T) {
	children, users := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	signal.Notify(users, syscall.SIGUSR1)
	defer signal.Reset(syscall.SIGCHLD, syscall.SIGUSR1)
	equal(t, pprof.StartCPUProfile(io.Discard), nil)
	defer pprof.StopCPUProfile()
	storm := time.NewTicker(200 * time.Microsecond)
	done, stopped := make(chan bool), make(chan bool)
	go func() {
		for {
			select {
			case <-storm.C:
				syscall.Kill(os.Getpid(), syscall.SIGUSR1)
			case <-done:
				close(stopped)
				return
			}
		}
	}()
	reply := must(outcap.Run(t.Context(), shell("sleep 0.1; seq 1000000")))
	close(done)
	<-stopped
	equal(t, []any{reply.Status().Success, reply.FileRef().LineCount}, []any{true, int64(1000000)})
	equal(t, []os.Signal{<-children, <-users}, []os.Signal{syscall.SIGCHLD, syscall.SIGUSR1})
}

func TestACommandOutlivesTheThreadsThatGoEnds(t *testing.T) {
	done := make(chan *outcap.Reply)
	for range 3 {
		go func() {
			// The thread ends with a goroutine that is locked to it.
			runtime.LockOSThread()
			done <- must(outcap.Run(t.Context(), shell("sleep 0.05; echo alive")))
		}()
		has(t, <-done, "Succeeded", "alive")
	}
}

func TestCapturePrints(t *testing.T) {
	var inner *outcap.Prints
	prints := must(outcap.CapturePrints(t.Context(), func(ctx context.Context) error {
		fmt.Println("from Go")
		inner = must(outcap.CapturePrints(ctx, func(context.Context) error { return second(fmt.Print("inner")) }))
		child := exec.Command("sh", "-c", "echo from a child >&2")
		child.Stderr = os.Stderr
		return errors.Join(child.Run(), io.EOF)
	}))
	defer prints.Close()
	equal(t, prints.String(), "[stdout]\nfrom Go\n\n[stderr]\nfrom a child\n\n[ERROR] Error\nEOF")
	inner.Values = []any{42}
	has(t, must(inner.Fit()), "[stdout]\ninner\n\n=> 42")
}

func TestAPanicGivesTheStreamsBack(t *testing.T) {
	before := must(os.Stdout.Stat())
	defer func() {
		equal(t, recover(), "boom")
		equal(t, os.SameFile(before, must(os.Stdout.Stat())), true)
	}()
	outcap.CapturePrints(t.Context(), func(context.Context) error { panic("boom") })
}

func TestProtectStdout(t *testing.T) {
	if os.Getenv("IS_SERVER") != "" {
		must(outcap.ProtectStdout()).Close()
		protocol := must(outcap.ProtectStdout())
		fmt.Println("stray")
		fmt.Fprint(protocol, "frame")
		return
	}
	var stderr strings.Builder
	server := exec.Command(os.Args[0], "-test.run=^TestProtectStdout$")
	server.Env, server.Stderr = append(os.Environ(), "IS_SERVER=1"), &stderr
	equal(t, string(must(server.Output())), "frame")
	has(t, stderr.String(), "stray")
}

func TestDescriptorsEndWhereTheyStarted(t *testing.T) {
	open := func() int { return len(must(os.ReadDir("/dev/fd"))) }
	work := func() {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		id := must(outcap.Run(ctx, []string{"seq", "5000"})).ID()
		must(outcap.Grep(id, "99"))
		must(outcap.Query(ctx, id, "length"))
	}
	work()
	before := open()
	for range 20 {
		work()
	}
	equal(t, open() <= before, true)
}
