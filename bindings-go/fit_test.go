package outcap_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"outcap"
	"outcap/opt"
)

type record struct {
	ID int64 `json:"id"`
}

func TestSmallDataIsInline(t *testing.T) {
	var records []record
	equal(t, jsonOf(must(outcap.Fit(records))), `{"mode":"inline","data":[]}`)
	reply := must(outcap.Fit([]record{{9007199254740997}}))
	equal(t, reply.Decode(&records), nil)
	equal(t, []any{records, reply.Mode(), reply.ID()}, []any{[]record{{9007199254740997}}, "inline", ""})
	equal(t, must(outcap.Fit([]byte(nil))).Status(), (*outcap.Status)(nil))
	equal(t, *must(outcap.Fit("x", opt.ExitCode(0))).Status().ExitCode, 0)
}

func TestALongSliceHasTheReplyOfItsJSON(t *testing.T) {
	for _, length := range []int{256, 257, 512, 1000} {
		numbers := rand.Perm(length)
		equal(t, jsonOf(must(outcap.Fit(numbers))), jsonOf(must(outcap.Fit(json.RawMessage(must(json.Marshal(numbers)))))))
	}
	fails(t, second(outcap.Fit(append(make([]any, 1000), nested(200)))), "NESTING_TOO_DEEP")
}

func TestBareDataIsNotMistakenForAReply(t *testing.T) {
	reply := must(outcap.Fit(map[string]string{"mode": "mine"}, opt.OutputMode("legacy")))
	var data map[string]string
	equal(t, reply.Decode(&data), nil)
	equal(t, []string{reply.Mode(), data["mode"]}, []string{"", "mine"})
}

func TestPagesJoinToTheText(t *testing.T) {
	text := numbered(5000) + strings.Repeat("語", 10_000)
	reply := must(outcap.Fit(text))
	equal(t, reply.Decode(new(string)), outcap.ErrNotInline)
	equal(t, reply.FileRef().SizeBytes, int64(len(text)))
	page := must(outcap.Read(reply.ID()))
	joined := page.Data
	for page.Next != nil {
		page = must(outcap.Read(reply.ID(), page.Next...))
		joined += page.Data
	}
	equal(t, joined == text && must(outcap.ReadAll(reply.ID())) == text, true)
	equal(t, must(outcap.Grep(reply.ID(), "^LINE 499.$", opt.IgnoreCase(), opt.Limit(1))).TotalMatches, int64(10))
}

func TestAFitterTakesAnyCuts(t *testing.T) {
	fitter := must(outcap.NewFitter(outcap.InputRecords))
	must(io.Copy(fitter, iotest.OneByteReader(strings.NewReader("{\"id\": 1}\r\n{\"id\": 2}"))))
	equal(t, must(fitter.Finish()).String(), "{\"id\":1}\n{\"id\":2}\n")
	equal(t, second(fitter.Finish()), outcap.ErrClosed)
	fails(t, second(outcap.NewFitter(99)), "INVALID_ARGUMENT")
}

func TestRecordsAreStreamedAndQueried(t *testing.T) {
	writer := must(outcap.NewRecordWriter())
	for id := range int64(20_000) {
		equal(t, writer.Write(record{id}), nil)
	}
	stored := must(writer.Finish()).FileRef()
	equal(t, stored.Fields, []string{"id"})
	equal(t, must(outcap.Query(t.Context(), stored.ID, ".[] | select(.id == 19999)")).String(), "{\"id\":19999}\n")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	equal(t, second(outcap.Query(ctx, stored.ID, "last(range(1e18))")), context.DeadlineExceeded)
}

func TestAnAbandonedFitterLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	fitter := must(outcap.NewFitter(outcap.InputText, opt.Dir(dir)))
	must(io.WriteString(fitter, numbered(200_000)))
	fitter.Close()
	equal(t, must(outcap.Cleanup(opt.Dir(dir), opt.MaxAgeDays(0))), outcap.Removed{})
}

func TestCleanupExpiresAnOutput(t *testing.T) {
	dir := opt.Dir(t.TempDir())
	stored := must(outcap.Fit("x", dir, opt.InlineThresholdBytes(0))).FileRef()
	equal(t, must(outcap.Cleanup(dir, opt.MaxAgeDays(0))).RemovedCount, int64(1))
	equal(t, os.IsNotExist(second(os.Stat(stored.Path))), true)
	equal(t, errors.Is(second(outcap.Read(stored.ID, dir)), &outcap.Error{Code: "OUTPUT_EXPIRED"}), true)
}

func TestOptionsAreCheckedByTheLibrary(t *testing.T) {
	err := second(outcap.Fit("x", opt.Option{Name: "max_output_byte", Value: 2000}))
	equal(t, outcap.AsError(err).Context["nearest"], "max_output_bytes")
	fails(t, second(outcap.Fit("x", opt.MaxOutputBytes(1))), "INVALID_OPTION")
	equal(t, second(outcap.Fit("x", opt.MaxOutputBytes(1), opt.MaxOutputBytes(2000), opt.Secrets())), nil)
}
