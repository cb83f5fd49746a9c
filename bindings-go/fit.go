package outcap

/*
#cgo noescape outcap_fitter_write
#cgo nocallback outcap_fitter_write
#include <outcap.h>
*/
import "C"

import (
	"reflect"

	"outcap/opt"
)

// batch is how many records of a long slice are JSON at one time.
const batch = 256

// Fit gives data inline if it is small, and otherwise stores it and gives a digest. A string or a
// []byte is text. Anything else is JSON, and a slice is records.
func Fit(data any, options ...opt.Option) (*Reply, error) {
	var reply *C.outcap_reply
	var failure *C.outcap_error
	switch data := data.(type) {
	case string:
		C.outcap_fit(lend(data), encode(options), &reply, &failure)
	case []byte:
		C.outcap_fit(lend(data), encode(options), &reply, &failure)
	default:
		if v := reflect.ValueOf(data); v.Kind() == reflect.Slice && v.Len() > batch && isList(v.Type()) {
			return fitInBatches(v, options)
		}
		C.outcap_fit_json(lend(marshal(data)), encode(options), &reply, &failure)
	}
	return takeReply(reply, failure)
}

// isList says whether a type of slice is marshalled item by item.
func isList(t reflect.Type) bool {
	return t.Elem().Kind() != reflect.Uint8 && !marshalsItself(t) && !isError(t)
}

func fitInBatches(records reflect.Value, options []opt.Option) (*Reply, error) {
	fitter, err := NewFitter(InputJSON, options...)
	if err != nil {
		return nil, err
	}
	for start := 0; start < records.Len() && err == nil; start += batch {
		end := min(start+batch, records.Len())
		array := marshal(records.Slice(start, end).Interface())
		if start > 0 {
			array[0] = ','
		}
		if end < records.Len() {
			array = array[:len(array)-1]
		}
		_, err = fitter.Write(array)
	}
	// After a failed write, this gives its error.
	return fitter.Finish()
}

// An Input says what the bytes written to a [Fitter] are.
type Input uint32

const (
	// InputText is text, or any bytes.
	InputText Input = C.OUTCAP_INPUT_TEXT
	// InputJSON is one JSON value. An array counts as records.
	InputJSON Input = C.OUTCAP_INPUT_JSON
	// InputRecords is JSON Lines, or one JSON array.
	InputRecords Input = C.OUTCAP_INPUT_RECORDS
)

// A Fitter is an [io.Writer] that fits what it is given, in flat memory. After a write has failed,
// every call does.
type Fitter struct{ handle *handle[*C.outcap_fitter] }

// NewFitter starts a reply.
func NewFitter(input Input, options ...opt.Option) (*Fitter, error) {
	var made *C.outcap_fitter
	var failure *C.outcap_error
	if C.outcap_fitter_new(C.uint32_t(input), encode(options), &made, &failure) != C.OUTCAP_OK {
		return nil, takeError(failure)
	}
	return &Fitter{newHandle(made, func(p *C.outcap_fitter) { C.outcap_fitter_free(p) })}, nil
}

// Write takes the next bytes, which may be cut anywhere.
func (f *Fitter) Write(bytes []byte) (int, error) {
	return written(bytes, f.handle.alone(func(fitter *C.outcap_fitter) error {
		var failure *C.outcap_error
		C.outcap_fitter_write(fitter, lend(bytes), &failure)
		return takeError(failure)
	}))
}

func written(bytes []byte, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return len(bytes), nil
}

// Finish ends the input, gives the reply, and closes the fitter.
func (f *Fitter) Finish() (*Reply, error) {
	defer f.Close()
	return get(f.handle.alone, func(fitter *C.outcap_fitter) (*Reply, error) {
		var reply *C.outcap_reply
		var failure *C.outcap_error
		C.outcap_fitter_finish(fitter, &reply, &failure)
		return takeReply(reply, failure)
	})
}

// Close frees the fitter. If it has not finished, nothing stays in the store.
func (f *Fitter) Close() error { return f.handle.close() }

// A RecordWriter is a [Fitter] that takes values, one record at a time.
type RecordWriter struct{ fitter *Fitter }

// NewRecordWriter starts a reply.
func NewRecordWriter(options ...opt.Option) (*RecordWriter, error) {
	fitter, err := NewFitter(C.OUTCAP_INPUT_EACH_RECORD, options...)
	if err != nil {
		return nil, err
	}
	return &RecordWriter{fitter}, nil
}

// Write adds one record.
func (w *RecordWriter) Write(record any) error {
	_, err := w.fitter.Write(marshal(record))
	return err
}

// Finish gives the reply, and closes the writer.
func (w *RecordWriter) Finish() (*Reply, error) { return w.fitter.Finish() }

// Close frees the writer. If it has not finished, nothing stays in the store.
func (w *RecordWriter) Close() error { return w.fitter.Close() }
