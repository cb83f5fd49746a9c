package outcap

// #include <outcap.h>
import "C"

import (
	"context"
	"runtime"

	"outcap/opt"
)

// Run runs a program with its arguments, which no shell reads, and gives its status with its output
// or a digest of it.
//
// A command that fails or times out is not an error: see [Reply.Status]. When ctx ends, so does the
// command's process group, and Run returns both the reply so far and ctx.Err().
func Run(ctx context.Context, argv []string, options ...opt.Option) (*Reply, error) {
	// Stdin may be any bytes, which JSON cannot carry.
	var input []byte
	var rest []opt.Option
	for _, option := range options {
		if bytes, ok := option.Value.([]byte); ok && option.Name == "input" {
			input = bytes
		} else {
			rest = append(rest, option)
		}
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	// The spare word gives an empty argv an address.
	words := make([]C.outcap_str, len(argv)+1)
	for at, word := range argv {
		if word != "" {
			words[at] = lend(word)
			pinner.Pin(words[at].ptr)
		}
	}
	reply, err := cancellable(ctx, func(cancel *C.outcap_cancel) (*Reply, error) {
		var reply *C.outcap_reply
		var failure *C.outcap_error
		C.outcap_run(&words[0], C.size_t(len(argv)), lend(input), encode(rest), cancel, &reply, &failure)
		return takeReply(reply, failure)
	})
	if err == nil && ctx.Err() != nil && (reply.Status() == nil || reply.Status().Cancelled) {
		return reply, ctx.Err()
	}
	return reply, err
}

// cancellable makes a call with a handle that is triggered when ctx ends.
func cancellable[T any](ctx context.Context, call func(*C.outcap_cancel) (T, error)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	if ctx.Done() == nil {
		return call(nil)
	}
	var made *C.outcap_cancel
	var failure *C.outcap_error
	if C.outcap_cancel_new(&made, &failure) != C.OUTCAP_OK {
		return none, takeError(failure)
	}
	cancel := newHandle(made, func(p *C.outcap_cancel) { C.outcap_cancel_free(p) })
	defer cancel.close()
	defer context.AfterFunc(ctx, func() {
		_ = cancel.shared(func(p *C.outcap_cancel) error {
			C.outcap_cancel_trigger(p)
			return nil
		})
	})()
	result, err := get(cancel.shared, call)
	if err != nil && ctx.Err() != nil {
		return none, ctx.Err()
	}
	return result, err
}
