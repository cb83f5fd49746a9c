package outcap

/*
#cgo noescape outcap_capture_say
#cgo nocallback outcap_capture_say
#cgo noescape outcap_capture_add
#cgo nocallback outcap_capture_add
#include <outcap.h>
*/
import "C"

import (
	"context"
	"strings"

	"outcap/opt"
)

// A Kind is the kind of a message.
type Kind uint32

// The kinds that [Log.Say] and the writers take.
const (
	KindSuccess Kind = C.OUTCAP_SUCCESS
	KindInfo    Kind = C.OUTCAP_INFO
	KindWarning Kind = C.OUTCAP_WARNING
	KindError   Kind = C.OUTCAP_ERROR
	KindDebug   Kind = C.OUTCAP_DEBUG
	KindRaw     Kind = C.OUTCAP_RAW
)

// A Log is a whole [Capture], or one command in it.
//
// Saying something never fails: bytes that are not UTF-8 become U+FFFD, and any value has a spelling.
type Log struct {
	handle  *handle[*C.outcap_capture]
	command C.uint64_t
	key     logKey
	// Nil unless the log belongs to a call of Execute.
	call *call
}

// A call is what the log of [Capture.Execute] needs for events that come after it has returned.
type call struct {
	outer   *Log
	options C.outcap_str
}

// speak runs use on this log or, if its call has returned, on the log around that call, which then
// gains the call's secrets.
func (l *Log) speak(use func(*Log, *C.outcap_capture) error) error {
	err := l.handle.alone(func(capture *C.outcap_capture) error { return use(l, capture) })
	if err != ErrClosed || l.call == nil {
		return err
	}
	return l.call.outer.speak(func(open *Log, capture *C.outcap_capture) error {
		var failure *C.outcap_error
		if C.outcap_capture_add_secrets(capture, l.call.options, &failure) != C.OUTCAP_OK {
			return takeError(failure)
		}
		return use(open, capture)
	})
}

// A logKey is the context key of all the logs that stem from one capture, so that what is said to
// one capture never reaches another that lacks its secrets.
type logKey struct{ origin *handle[*C.outcap_capture] }

// Context gives a context that leads [Log.In] and [Log.Handler] to this log.
func (l *Log) Context(ctx context.Context) context.Context { return context.WithValue(ctx, l.key, l) }

// In gives the command or call of this capture that ctx leads to. If there is none, it gives l.
func (l *Log) In(ctx context.Context) *Log {
	if current, ok := ctx.Value(l.key).(*Log); ok {
		return current
	}
	return l
}

func (l *Log) say(kind Kind, text string) {
	// This is the hot call, so it takes the lock without a closure.
	h := l.handle
	h.lock.Lock()
	status := C.outcap_capture_say(h.pointer, l.command, C.uint32_t(kind), lend(text), nil)
	h.lock.Unlock()
	if status != C.OUTCAP_OK {
		// The text is not UTF-8, or it is late. The copy keeps the caller's own off the heap.
		l.add(labelled(kind, ""), strings.Clone(text))
	}
}

// add says event, with value as its payload.
func (l *Log) add(event C.outcap_event, value any) {
	if text, ok := value.(string); ok {
		event.text = lend(mend(text))
	} else if err, ok := value.(error); ok {
		event.json = lend(marshalError(err))
	} else {
		event.json = lend(marshalWithin(value, maxDepth))
	}
	_ = l.speak(func(open *Log, capture *C.outcap_capture) error {
		var failure *C.outcap_error
		event.command = open.command
		if C.outcap_capture_add(capture, event, &failure) != C.OUTCAP_OK {
			// Only a value's own JSON, or an option, can be refused. The reason stands in for it.
			event.text, event.json = lend(unreadable(takeError(failure))), C.outcap_str{}
			event.options = C.outcap_str{}
			C.outcap_capture_add(capture, event, nil)
		}
		return nil
	})
}

func labelled(kind Kind, label string) C.outcap_event {
	return C.outcap_event{kind: C.uint32_t(kind), label: lend(mend(label))}
}

// Success says that something went well.
func (l *Log) Success(message string) { l.say(KindSuccess, message) }

// Info says something.
func (l *Log) Info(message string) { l.say(KindInfo, message) }

// Warn warns, on stderr.
func (l *Log) Warn(message string) { l.say(KindWarning, message) }

// Error reports a failure, on stderr and even when quiet.
func (l *Log) Error(message string) { l.say(KindError, message) }

// Debug says something that is shown only at debug verbosity.
func (l *Log) Debug(message string) { l.say(KindDebug, message) }

// Raw says text without a prefix or a colour.
func (l *Log) Raw(text string) { l.say(KindRaw, text) }

// Say says any value. An error keeps its type and its causes.
func (l *Log) Say(kind Kind, value any) { l.add(labelled(kind, ""), value) }

// Data gives a value for programs. Its name may be empty.
func (l *Log) Data(name string, value any) { l.add(labelled(C.OUTCAP_DATA, name), value) }

// List says the items of a slice. It takes [opt.Numbered].
func (l *Log) List(items any, options ...opt.Option) {
	l.add(C.outcap_event{kind: C.OUTCAP_LIST, options: encode(options)}, items)
}

// Table says a slice of rows, each a slice of cells, a struct or a map. It takes [opt.Header].
func (l *Log) Table(rows any, options ...opt.Option) {
	l.add(C.outcap_event{kind: C.OUTCAP_TABLE, options: encode(options)}, rows)
}

// Header says a heading.
func (l *Log) Header(text string) { l.say(C.OUTCAP_HEADER, text) }

// Subheader says a lesser heading.
func (l *Log) Subheader(text string) { l.say(C.OUTCAP_SUBHEADER, text) }

// KeyValue says a value on one line with its key.
func (l *Log) KeyValue(key string, value any) { l.add(labelled(C.OUTCAP_KEY_VALUE, key), value) }

// Detail says an indented line.
func (l *Log) Detail(text string) { l.say(C.OUTCAP_DETAIL, text) }

// Blank says an empty line.
func (l *Log) Blank() { l.say(C.OUTCAP_BLANK, "") }

// Block says text, or a slice of lines, under the title of a section.
func (l *Log) Block(title string, content any) { l.add(labelled(C.OUTCAP_SECTION, title), content) }

// Command starts a command inside this log. It needs no end, and lasts until it is released.
func (l *Log) Command(name string) *Log {
	child := *l
	_ = l.speak(func(open *Log, capture *C.outcap_capture) error {
		var command C.uint64_t
		C.outcap_capture_command(capture, open.command, lend(mend(name)), &command, nil)
		child = *open
		child.command = command
		return nil
	})
	return &child
}

// Release drops all that was said in this log and in the commands inside it.
func (l *Log) Release() {
	_ = l.handle.alone(func(capture *C.outcap_capture) error {
		C.outcap_capture_release(capture, l.command, nil)
		return nil
	})
}

// Render gives a view: "text" (if view is empty), "grouped", "simple", "markdown", "json", "jsonl"
// or "yaml".
func (l *Log) Render(view string) (string, error) {
	return get(l.handle.alone, func(capture *C.outcap_capture) (string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_capture_render(capture, l.command, lend(view), &buffer, &failure)
		return takeText(buffer, failure)
	})
}

// Fit gives the text view as a reply. Its digest trusts what was said as an error or a warning.
func (l *Log) Fit(options ...opt.Option) (*Reply, error) {
	settings := encode(options)
	return get(l.handle.alone, func(capture *C.outcap_capture) (*Reply, error) {
		var reply *C.outcap_reply
		var failure *C.outcap_error
		C.outcap_capture_fit(capture, l.command, settings, &reply, &failure)
		return takeReply(reply, failure)
	})
}
