package outcap_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"outcap"
	"outcap/opt"
)

func TestCommandsNestAndAreReleased(t *testing.T) {
	capture := silent(t)
	capture.Info("before")
	build := capture.Command("build")
	build.Command("link").Warn("slow")
	build.Success("built")
	equal(t, must(build.Render("")), must(must(capture.Find("build")).Render("text")))
	has(t, must(build.Render("grouped")), `"success":["built"]`, `"children":[{"name":"link"`)
	build.Release()
	fails(t, second(build.Render("")), "UNKNOWN_COMMAND")
	fails(t, second(capture.Find("link")), "UNKNOWN_COMMAND")
	equal(t, must(capture.Render("jsonl")), `{"type":"info","message":"before"}`+"\n")
	fails(t, second(capture.Render("xml")), "INVALID_OUTPUT_FORMAT")
}

func TestMessagesAreShownOnTheirStreams(t *testing.T) {
	capture := must(outcap.NewCapture())
	defer capture.Close()
	prints := must(outcap.CapturePrints(t.Context(), func(context.Context) error {
		capture.Success("one")
		capture.Warn("two")
		capture.Debug("hidden")
		err := capture.Configure(opt.Debug(true), opt.JSON(true))
		capture.Debug("three")
		return err
	}))
	equal(t, must(prints.Stdout()), "✅ one\n")
	has(t, must(prints.Stderr()), "two\n"+`{"type":"debug","message":"three"}`)
	equal(t, capture.Verbosity(), "debug")
}

func TestAMessageAllocatesNothing(t *testing.T) {
	capture, bytes := silent(t), []byte("a message that is not constant")
	equal(t, testing.AllocsPerRun(100, func() { capture.Info(string(bytes)) }), 0.0)
}

func TestAnyBytesCanBeSaid(t *testing.T) {
	capture := silent(t)
	capture.Command("\xff").Info("a\x00b\xff")
	capture.Data("\xfe", "\xfd")
	capture.Section("\xff").From("\xff").Key("\xff").Info("\xffc")
	has(t, must(capture.Render("json")), `a\u0000b�`, `"�"`, `�c`)
}

func TestSections(t *testing.T) {
	capture := silent(t)
	noon := time.Date(2024, 5, 1, 12, 30, 45, 0, time.Local)
	wasm := capture.Section("BUILD").Describe("The compiler").From("WASM").At(noon)
	wasm.Key("progress").Info("10%")
	wasm.Info("Compiling")
	wasm.Key("progress").Info("100%")
	page := must(capture.ReadSection("BUILD"))
	equal(t, page.Text, "12:30:45 [WASM    ] Compiling\n12:30:45 [WASM    ] 100%\n")
	wasm.Info("Done")
	equal(t, must(capture.ReadSection("BUILD", opt.Cursor(page.Cursor))).Text, "12:30:45 [WASM    ] Done\n")
	capture.Section("BUILD")
	equal(t, must(capture.Sections()), []outcap.SectionInfo{{Title: "BUILD", Description: "The compiler"}})
	fails(t, second(capture.ReadSection("build")), "UNKNOWN_SECTION")
}

func TestAWriterSaysCleanLinesHoweverTheyAreCut(t *testing.T) {
	capture := silent(t, opt.Secrets("hunter2"))
	writer := capture.Writer(outcap.KindRaw)
	for _, b := range []byte("\x1b[32m語\x1b[0m\r\n10%\r100%\nkey hunter2 \xff") {
		must(writer.Write([]byte{b}))
	}
	equal(t, must(capture.Render("")), "語\n100%\n")
	writer.Close()
	equal(t, must(capture.Render("")), "語\n100%\n"+must(outcap.Clean("key hunter2 \xff\n", opt.Secrets("hunter2"))))
	equal(t, second(io.WriteString(writer, "late")), outcap.ErrClosed)

	must(io.WriteString(capture.Section("DEV").Writer(outcap.KindInfo), "ready\n"))
	has(t, must(capture.ReadSection("DEV")).Text, "[DEV     ] ready\n")
}

func TestSlog(t *testing.T) {
	capture := silent(t, opt.Secrets(`pa"ss`))
	logger := slog.New(capture.Handler()).With("app", "two words").WithGroup("req").WithGroup("")
	command := capture.Command("serve")
	logger.WarnContext(command.Context(t.Context()), "slow", "ms", 12, slog.Group("user", "ids", []int{1}))
	logger.Error("failed", "err", io.EOF, "token", `pa"ss`, slog.Attr{}, slog.Group("empty"))
	logger.Debug("kept")
	equal(t, must(command.Render("jsonl")),
		`{"type":"warning","message":"slow app=\"two words\" req.ms=12 req.user.ids=[1]"}`+"\n")
	all := must(capture.Render(""))
	has(t, all, `failed app="two words" req.err=EOF req.token=`, "kept app=\"two words\"\n")
	equal(t, strings.Contains(all, "ss") || strings.Contains(all, "empty"), false)
}

func TestCallsNeverMixTheirOutput(t *testing.T) {
	capture := silent(t)
	logger := slog.New(capture.Handler())
	var all sync.WaitGroup
	for n := range 50 {
		all.Add(1)
		go func() {
			defer all.Done()
			result := must(capture.Execute(t.Context(), func(ctx context.Context, log *outcap.Log) error {
				log.Info(fmt.Sprint(n))
				time.Sleep(time.Millisecond)
				logger.InfoContext(ctx, "logged", "n", n)
				return nil
			}))
			has(t, jsonOf(result), fmt.Sprintf(`{"success":true,"data":{"success":[],"info":["%d","logged n=%[1]d"]`, n))
		}()
	}
	all.Wait()
	equal(t, must(capture.Render("")), "")
}

func TestAFailedCallKeepsItsOutputAndItsError(t *testing.T) {
	capture := silent(t, opt.Secrets("hunter2"))
	var late context.Context
	result := must(capture.Execute(t.Context(), func(ctx context.Context, log *outcap.Log) error {
		late = ctx
		log.Info("so far")
		return second(os.Open("/hunter2"))
	}, opt.OutputFormat("markdown")))
	equal(t, errors.Is(result.Error, fs.ErrNotExist) && !result.Success, true)
	has(t, jsonOf(result), `"code":"PATH_ERROR"`, `"type":"PathError"`, "so far")
	equal(t, strings.Contains(jsonOf(result), "hunter2"), false)
	capture.In(late).Raw("after the call")
	equal(t, must(capture.Render("")), "after the call\n")

	result = must(capture.Execute(t.Context(), func(context.Context, *outcap.Log) error {
		return fmt.Errorf("show: %w", &outcap.Error{Code: "GONE", Message: "No task", Guidance: "List them"})
	}))
	has(t, jsonOf(result), `{"code":"GONE","message":"show: No task","guidance":"List them"`)
}

func TestWhatIsSaidAfterACallGoesToTheLogAroundIt(t *testing.T) {
	capture := silent(t)
	var kept *outcap.Log
	result := must(capture.Execute(t.Context(), func(ctx context.Context, _ *outcap.Log) error {
		must(capture.Execute(ctx, func(_ context.Context, log *outcap.Log) error {
			kept = log.Command("step")
			return nil
		}, opt.Secrets("inner-key")))
		kept.Raw("late inner-key")
		return nil
	}, opt.Secrets("outer-key")))
	has(t, jsonOf(result), "late ***")
	equal(t, must(capture.Render("")), "")

	kept.Raw("inner-key outer-key")
	kept.Command("more").Say(outcap.KindRaw, "outer-key")
	must(io.WriteString(kept.Writer(outcap.KindRaw), "inner-key\n"))
	equal(t, must(capture.Render("")), "*** ***\n***\n***\n")
	equal(t, second(kept.Render("")), outcap.ErrClosed)
}

func TestEachMessageThatRacesWithTheEndOfACallIsKeptOnce(t *testing.T) {
	capture := silent(t)
	var all sync.WaitGroup
	result := must(capture.Execute(t.Context(), func(_ context.Context, log *outcap.Log) error {
		started := make(chan struct{})
		all.Add(1)
		go func() {
			defer all.Done()
			for n := range 5000 {
				if log.Info("tick"); n == 100 {
					close(started)
				}
			}
		}()
		<-started
		return nil
	}))
	all.Wait()
	equal(t, strings.Count(jsonOf(result)+must(capture.Render("")), "tick"), 5000)
}

func TestALargeCaptureIsDigested(t *testing.T) {
	capture := silent(t)
	for n := range 5000 {
		if capture.Info(fmt.Sprint("step ", n)); n == 2500 {
			capture.Error("the moon is low")
		}
	}
	has(t, must(capture.Fit()).Digest(), "the moon is low")
}

func TestCloseRacesWithUse(t *testing.T) {
	capture := silent(t)
	writer := capture.Writer(outcap.KindInfo)
	var all sync.WaitGroup
	for n := range 8 {
		all.Add(1)
		go func() {
			defer all.Done()
			for step := range 500 {
				capture.Command("c").Info("x")
				capture.Section("s").Info("x")
				io.WriteString(writer, "x\n")
				if n == 0 && step == 250 {
					capture.Close()
				}
			}
		}()
	}
	all.Wait()
	equal(t, second(capture.Render("")), outcap.ErrClosed)
	equal(t, errors.Join(capture.Close(), writer.Close()), nil)
}
