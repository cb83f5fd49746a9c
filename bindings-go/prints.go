package outcap

/*
#include <fcntl.h>
#include <outcap.h>

static int copy_descriptor(int fd) { return fcntl(fd, F_DUPFD_CLOEXEC, 3); }
*/
import "C"

import (
	"context"
	"fmt"
	"os"

	"outcap/opt"
)

// Prints holds what a function printed.
type Prints struct {
	// Err is what the function returned.
	Err error
	// Values are results for the text form to end with, if you set any.
	Values []any

	handle *handle[*C.outcap_prints]
}

type printsKey struct{}

// CapturePrints calls fn, and takes in all that is written to descriptors 1 and 2 meanwhile: by any
// goroutine, by C code and by child processes.
//
// The descriptors belong to the whole process, so a second capture is refused unless it is made inside
// the first, with the context that fn gets. An error of fn is [Prints.Err], and not an error of this
// call.
func CapturePrints(ctx context.Context, fn func(context.Context) error, options ...opt.Option) (*Prints, error) {
	var made *C.outcap_prints
	start := func(parent *C.outcap_prints) error {
		var failure *C.outcap_error
		C.outcap_prints_new(encode(options), parent, &made, &failure)
		return takeError(failure)
	}
	err := ErrClosed
	if parent, ok := ctx.Value(printsKey{}).(*Prints); ok {
		err = parent.handle.shared(start)
	}
	if err == ErrClosed {
		err = start(nil)
	}
	if err != nil {
		return nil, err
	}
	prints := &Prints{handle: newHandle(made, func(p *C.outcap_prints) { C.outcap_prints_free(p) })}
	// After a panic too, or its report would be lost.
	defer prints.handle.shared(func(p *C.outcap_prints) error {
		C.outcap_prints_finish(p, nil)
		return nil
	})
	prints.Err = fn(context.WithValue(ctx, printsKey{}, prints))
	return prints, nil
}

// Stdout gives what was written to descriptor 1, cleaned.
func (p *Prints) Stdout() (string, error) {
	return get(p.handle.shared, func(prints *C.outcap_prints) (string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_prints_stdout(prints, &buffer, &failure)
		return takeText(buffer, failure)
	})
}

// Stderr gives what was written to descriptor 2, cleaned.
func (p *Prints) Stderr() (string, error) {
	return get(p.handle.shared, func(prints *C.outcap_prints) (string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_prints_stderr(prints, &buffer, &failure)
		return takeText(buffer, failure)
	})
}

func (p *Prints) outcome() C.outcap_str {
	if p.Err != nil {
		failure := map[string]string{"type": errorType(p.Err), "message": p.Err.Error()}
		return lend(marshal(map[string]any{"error": failure}))
	}
	values := []string{}
	for _, value := range p.Values {
		values = append(values, fmt.Sprint(value))
	}
	return lend(marshal(map[string]any{"values": values}))
}

// Text gives the text form: each stream under its marker, and then the values or the error.
func (p *Prints) Text() (string, error) {
	return get(p.handle.shared, func(prints *C.outcap_prints) (string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_prints_text(prints, p.outcome(), &buffer, &failure)
		return takeText(buffer, failure)
	})
}

// String is [Prints.Text], or the reason why there is none.
func (p *Prints) String() string {
	text, err := p.Text()
	if err != nil {
		return err.Error()
	}
	return text
}

// Fit gives the text form as a reply. Its options are laid over those of the capture.
func (p *Prints) Fit(options ...opt.Option) (*Reply, error) {
	return get(p.handle.shared, func(prints *C.outcap_prints) (*Reply, error) {
		var reply *C.outcap_reply
		var failure *C.outcap_error
		C.outcap_prints_fit(prints, p.outcome(), encode(options), &reply, &failure)
		return takeReply(reply, failure)
	})
}

// Close frees what was printed.
func (p *Prints) Close() error { return p.handle.close() }

// ProtectStdout keeps stdout for a protocol, which writes to the file that it returns. From then on,
// what is written to [os.Stdout] goes to the current [CapturePrints], or else to stderr.
func ProtectStdout() (*os.File, error) {
	var private C.int
	var failure *C.outcap_error
	if C.outcap_protect_stdout(&private, &failure) != C.OUTCAP_OK {
		return nil, takeError(failure)
	}
	// A file closes its descriptor, and the library's must stay open.
	fd, err := C.copy_descriptor(private)
	if fd < 0 {
		return nil, os.NewSyscallError("fcntl", err)
	}
	return os.NewFile(uintptr(fd), os.Stdout.Name()), nil
}
