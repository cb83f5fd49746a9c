package outcap

// #include <outcap.h>
import "C"

import (
	"context"
	"encoding/json"

	"outcap/opt"
)

// A Capture is one ordered log of what a program says. It shows each event as it comes, on
// descriptor 1 or 2, and keeps it for any view.
type Capture struct{ Log }

// NewCapture makes an empty capture.
func NewCapture(options ...opt.Option) (*Capture, error) {
	var made *C.outcap_capture
	var failure *C.outcap_error
	C.outcap_capture_new(encode(options), &made, &failure)
	return takeCapture(made, failure)
}

func takeCapture(made *C.outcap_capture, failure *C.outcap_error) (*Capture, error) {
	if failure != nil {
		return nil, takeError(failure)
	}
	handle := newHandle(made, func(p *C.outcap_capture) { C.outcap_capture_free(p) })
	return &Capture{Log{handle: handle, key: logKey{handle}}}, nil
}

// Close frees the capture. What is said to it afterwards is dropped.
func (c *Capture) Close() error { return c.handle.close() }

// Configure changes what is shown. An option that is left out stays as it was.
func (c *Capture) Configure(options ...opt.Option) error {
	settings := encode(options)
	return c.handle.alone(func(capture *C.outcap_capture) error {
		var failure *C.outcap_error
		C.outcap_capture_configure(capture, settings, &failure)
		return takeError(failure)
	})
}

// Verbosity is "quiet", "normal", "verbose" or "debug".
func (c *Capture) Verbosity() string {
	name, _ := get(c.handle.alone, func(capture *C.outcap_capture) (string, error) {
		return own(C.outcap_capture_verbosity(capture)), nil
	})
	return name
}

// Find gives the newest command called name.
func (c *Capture) Find(name string) (*Log, error) {
	return get(c.handle.alone, func(capture *C.outcap_capture) (*Log, error) {
		found := c.Log
		var command C.uint64_t
		var failure *C.outcap_error
		if C.outcap_capture_find(capture, lend(mend(name)), &command, &failure) != C.OUTCAP_OK {
			return nil, takeError(failure)
		}
		found.command = command
		return &found, nil
	})
}

// A Result is the output of one call of [Capture.Execute], as data. Its JSON is that of every
// language.
type Result struct {
	// Success is whether the function returned nil.
	Success bool
	// Error is what it returned otherwise, with secrets masked.
	Error *Error
	// Data is the output so far: grouped, or in the form of [opt.OutputFormat].
	Data json.RawMessage

	json string
}

// MarshalJSON gives {"success":…,"error":…,"data":…}.
func (r *Result) MarshalJSON() ([]byte, error) { return []byte(r.json), nil }

// Execute calls fn with a log of its own, which shows nothing and has this capture's secrets. The
// context that fn gets leads [Log.In] and this capture's [Log.Handler] there too.
//
// An error of fn is a part of the result, and not an error of Execute. What the log is told after
// the call goes where it would have gone without the call, with the call's secrets masked.
func (c *Capture) Execute(
	ctx context.Context, fn func(context.Context, *Log) error, options ...opt.Option,
) (*Result, error) {
	settings := encode(options)
	var own *Capture
	err := c.In(ctx).speak(func(outer *Log, around *C.outcap_capture) (err error) {
		var made *C.outcap_capture
		var failure *C.outcap_error
		C.outcap_capture_execute(around, settings, &made, &failure)
		if own, err = takeCapture(made, failure); err == nil {
			own.key, own.call = c.key, &call{outer, settings}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer own.Close()

	var thrown []byte
	returned := fn(own.Context(ctx), &own.Log)
	if structured := AsError(returned); structured != nil {
		thrown = marshalWithin(struct {
			Type string `json:"type"`
			*errorFields
		}{errorType(returned), (*errorFields)(structured)}, maxDepth)
	}
	text, err := get(own.handle.last, func(capture *C.outcap_capture) (string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_capture_result(capture, lend(thrown), &buffer, &failure)
		return takeText(buffer, failure)
	})
	if err != nil {
		return nil, err
	}
	result := &Result{json: text}
	if err = unmarshal(text, result); result.Error != nil {
		result.Error.Cause = returned
	}
	return result, err
}
