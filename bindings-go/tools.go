package outcap

// #include <outcap.h>
import "C"

import (
	"context"
	"encoding/json"

	"outcap/opt"
)

// Tools is what one MCP server gets from outcap: read_output, grep_output, query_output,
// cleanup_temp_files and get_section_logs, and bounds on its own tools' results. It speaks the JSON of
// the protocol, so it suits any SDK.
type Tools struct{ handle *handle[*C.outcap_tools] }

// NewTools makes a server's tools. sections is the capture that get_section_logs reads, or nil.
func NewTools(sections *Capture, options ...opt.Option) (*Tools, error) {
	settings := encode(options)
	start := func(capture *C.outcap_capture) (*Tools, error) {
		var made *C.outcap_tools
		var failure *C.outcap_error
		if C.outcap_tools_new(capture, settings, &made, &failure) != C.OUTCAP_OK {
			return nil, takeError(failure)
		}
		return &Tools{newHandle(made, func(p *C.outcap_tools) { C.outcap_tools_free(p) })}, nil
	}
	if sections == nil {
		return start(nil)
	}
	return get(sections.handle.shared, start)
}

// json makes a call that gives JSON, or nothing.
func (t *Tools) json(call func(*C.outcap_tools, **C.outcap_buffer, **C.outcap_error)) (json.RawMessage, error) {
	return get(t.handle.shared, func(tools *C.outcap_tools) (json.RawMessage, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		call(tools, &buffer, &failure)
		text, err := takeText(buffer, failure)
		return append(json.RawMessage(nil), text...), err
	})
}

// Definitions gives the five tools as a JSON array. That of get_section_logs names the sections of now.
func (t *Tools) Definitions() (json.RawMessage, error) {
	return t.json(func(tools *C.outcap_tools, out **C.outcap_buffer, failure **C.outcap_error) {
		C.outcap_tools_definitions(tools, out, failure)
	})
}

// Call gives the tools/call result of one of the five. A tool that fails gives a result with isError.
// A query ends when ctx does.
func (t *Tools) Call(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	return cancellable(ctx, func(cancel *C.outcap_cancel) (json.RawMessage, error) {
		return t.json(func(tools *C.outcap_tools, out **C.outcap_buffer, failure **C.outcap_error) {
			C.outcap_tools_call(tools, lend(name), lend(arguments), cancel, out, failure)
		})
	})
}

// List rewrites one page of the server's tools/list result. The last page gains the retrieval tools,
// under a prefix if the server has tools of their names.
func (t *Tools) List(result any) (json.RawMessage, error) {
	page := marshal(result)
	return t.json(func(tools *C.outcap_tools, out **C.outcap_buffer, failure **C.outcap_error) {
		C.outcap_tools_list(tools, lend(page), out, failure)
	})
}

// IsListed says whether List has had the last page. If a client calls a tool first, list the tools
// yourself: clashes of names and record options depend on it.
func (t *Tools) IsListed() bool {
	listed, _ := get(t.handle.shared, func(tools *C.outcap_tools) (bool, error) {
		return bool(C.outcap_tools_is_listed(tools)), nil
	})
	return listed
}

// Serve answers any tools/call. For a tool of the server's it calls next, and bounds that result.
// It gives the result to send, or nil if that of next is to go as it is.
func (t *Tools) Serve(
	ctx context.Context, name string, arguments json.RawMessage,
	next func(arguments json.RawMessage) (result any, err error),
) (json.RawMessage, error) {
	var isAnswered C.bool
	given, err := cancellable(ctx, func(cancel *C.outcap_cancel) (json.RawMessage, error) {
		return t.json(func(tools *C.outcap_tools, out **C.outcap_buffer, failure **C.outcap_error) {
			C.outcap_tools_intercept(tools, lend(name), lend(arguments), cancel, &isAnswered, out, failure)
		})
	})
	if err != nil || isAnswered {
		return given, err
	}
	result, err := next(given)
	if err != nil {
		return nil, err
	}
	unbounded := marshal(result)
	return t.json(func(tools *C.outcap_tools, out **C.outcap_buffer, failure **C.outcap_error) {
		C.outcap_tools_bound(tools, lend(name), lend(arguments), lend(unbounded), lend(""), out, failure)
	})
}

// Close frees the tools.
func (t *Tools) Close() error { return t.handle.close() }
