package outcap

// #include <outcap.h>
import "C"

import (
	"context"
	"maps"
	"slices"

	"outcap/opt"
)

// A Page is a part of a stored output. Print it for its text form, or marshal it for its JSON.
type Page struct {
	forms
	// Data is the text of the page.
	Data string
	// Next holds the options that continue it. It is nil after the last page.
	Next []opt.Option
	// TotalMatches counts the matching lines of the whole output, for [Grep].
	TotalMatches int64
}

func takePage(reply *C.outcap_reply, failure *C.outcap_error) (*Page, error) {
	var fields struct {
		Data         string         `json:"data"`
		Next         map[string]any `json:"next"`
		TotalMatches int64          `json:"total_matches"`
	}
	both, _, err := takeForms(reply, failure)
	if err == nil {
		err = unmarshal(both.json, &fields)
	}
	if err != nil {
		return nil, err
	}
	page := &Page{forms: both, Data: fields.Data, TotalMatches: fields.TotalMatches}
	for _, name := range slices.Sorted(maps.Keys(fields.Next)) {
		page.Next = append(page.Next, opt.Option{Name: name, Value: fields.Next[name]})
	}
	return page, nil
}

// Read gives a page of the stored output id.
func Read(id string, options ...opt.Option) (*Page, error) {
	var reply *C.outcap_reply
	var failure *C.outcap_error
	C.outcap_read(lend(id), encode(options), &reply, &failure)
	return takePage(reply, failure)
}

// ReadAll gives all the text of the stored output id or, with [opt.Raw], its original bytes.
func ReadAll(id string, options ...opt.Option) (string, error) {
	var buffer *C.outcap_buffer
	var failure *C.outcap_error
	C.outcap_read_all(lend(id), encode(options), &buffer, &failure)
	return takeText(buffer, failure)
}

// Grep gives a page of the lines of the stored output id that match a regular expression.
func Grep(id, pattern string, options ...opt.Option) (*Page, error) {
	var reply *C.outcap_reply
	var failure *C.outcap_error
	C.outcap_grep(lend(id), lend(pattern), encode(options), &reply, &failure)
	return takePage(reply, failure)
}

// Query runs a jq filter on the stored output id, and fits the result.
//
// The filter runs in the outcap command: the one installed with the shared library, or else the one
// on PATH. It ends when ctx does.
func Query(ctx context.Context, id, filter string, options ...opt.Option) (*Reply, error) {
	return cancellable(ctx, func(cancel *C.outcap_cancel) (*Reply, error) {
		var reply *C.outcap_reply
		var failure *C.outcap_error
		C.outcap_query(lend(id), lend(filter), encode(options), cancel, &reply, &failure)
		return takeReply(reply, failure)
	})
}

// Removed says what [Cleanup] did.
type Removed struct {
	RemovedCount int64 `json:"removed_count"`
	FreedBytes   int64 `json:"freed_bytes"`
}

// Cleanup removes old stored outputs.
func Cleanup(options ...opt.Option) (removed Removed, err error) {
	var reply *C.outcap_reply
	var failure *C.outcap_error
	C.outcap_cleanup(encode(options), &reply, &failure)
	both, _, err := takeForms(reply, failure)
	if err == nil {
		err = unmarshal(both.json, &removed)
	}
	return removed, err
}
