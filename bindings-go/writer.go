package outcap

/*
#cgo noescape outcap_writer_write
#cgo nocallback outcap_writer_write
#include <outcap.h>
*/
import "C"

import "io"

// Writer gives a writer that cleans its bytes as a terminal would, and says each line as a message
// of that kind. Close says a last line that has no ending. Give each stream a writer of its own.
func (l *Log) Writer(kind Kind) io.WriteCloser { return l.writer(labelled(kind, "")) }

type writer struct {
	capture *handle[*C.outcap_capture]
	handle  *handle[*C.outcap_writer]
	// Why there is no handle.
	err error
}

func (l *Log) writer(like C.outcap_event) *writer {
	w := &writer{}
	w.err = l.speak(func(open *Log, capture *C.outcap_capture) error {
		w.capture, like.command = open.handle, open.command
		var made *C.outcap_writer
		var failure *C.outcap_error
		C.outcap_writer_new(capture, like, &made, &failure)
		w.handle = newHandle(made, func(p *C.outcap_writer) { C.outcap_writer_free(p) })
		return takeError(failure)
	})
	return w
}

func (w *writer) Write(bytes []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	return written(bytes, w.capture.alone(func(*C.outcap_capture) error {
		return w.handle.alone(func(writer *C.outcap_writer) error {
			var failure *C.outcap_error
			C.outcap_writer_write(writer, lend(bytes), &failure)
			return takeError(failure)
		})
	}))
}

func (w *writer) Close() error {
	if w.err != nil {
		return w.err
	}
	return w.handle.close()
}
