package outcap_test

import (
	"context"
	"encoding/json"
	"io"
	"testing"
	"time"

	"outcap"
	"outcap/opt"
)

func TestTheRetrievalTools(t *testing.T) {
	capture := silent(t)
	tools := must(outcap.NewTools(capture, opt.ToolPrefix("dev_")))
	defer tools.Close()
	capture.Section("BUILD").Info("Compiling")
	capture.Close()
	has(t, string(must(tools.Definitions())), `"name":"dev_read_output"`, `"enum":["BUILD"]`)
	has(t, string(must(tools.Call(t.Context(), "dev_get_section_logs", nil))), `Available sections:\n- BUILD`)
	has(t, string(must(tools.Call(t.Context(), "dev_read_output", json.RawMessage(`{"id":"../x"}`)))), `"isError":true`)
	fails(t, second(tools.Call(t.Context(), "other", nil)), "UNKNOWN_TOOL")
}

func TestAContextEndsAQueryTool(t *testing.T) {
	tools := must(outcap.NewTools(nil))
	defer tools.Close()
	id := must(outcap.Fit(numbered(5000))).ID()
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(100*time.Millisecond, cancel).Stop()
	endless := json.RawMessage(`{"id":"` + id + `","filter":"until(false; .)"}`)
	result, err := tools.Call(ctx, "query_output", endless)
	// On a slow machine the context may end before the call begins.
	if err != context.Canceled {
		has(t, string(result), `"outcap/code":"CANCELLED"`, `"isError":true`)
	}
}

func TestServePassesSmallResultsAndErrors(t *testing.T) {
	tools := must(outcap.NewTools(nil))
	defer tools.Close()
	small := func(json.RawMessage) (any, error) { return map[string]any{"content": []any{}}, nil }
	equal(t, must(tools.Serve(t.Context(), "mine", nil, small)), json.RawMessage(nil))
	equal(t, second(tools.Serve(t.Context(), "mine", nil, func(json.RawMessage) (any, error) { return nil, io.EOF })), io.EOF)
}
