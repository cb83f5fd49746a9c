package outcap

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Handler gives a handler that says each record as an error, a warning, an info or a debug message,
// in the log that the record's context leads to. Attributes follow the message as key=value, as they
// do in slog's own text.
//
// Every level is kept. The capture's verbosity decides what is shown.
func (l *Log) Handler() slog.Handler { return &handler{log: l} }

type handler struct {
	log *Log
	// The text of the attributes that every record has.
	attrs []byte
	// The names of the open groups, each followed by a dot.
	groups string
}

func (h *handler) Enabled(context.Context, slog.Level) bool { return true }

func (h *handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &handler{h.log, appendAttr(slices.Clip(h.attrs), h.groups, slog.Attr{Value: slog.GroupValue(attrs...)}), h.groups}
}

func (h *handler) WithGroup(name string) slog.Handler {
	return &handler{h.log, h.attrs, inGroup(h.groups, name)}
}

func (h *handler) Handle(ctx context.Context, record slog.Record) error {
	log, message := h.log, record.Message
	if ctx != nil {
		log = log.In(ctx)
	}
	if len(h.attrs) > 0 || record.NumAttrs() > 0 {
		line := append(append(make([]byte, 0, 256), message...), h.attrs...)
		for attr := range record.Attrs {
			line = appendAttr(line, h.groups, attr)
		}
		message = string(line)
	}
	log.say(kindOf(record.Level), message)
	return nil
}

func kindOf(level slog.Level) Kind {
	switch {
	case level >= slog.LevelError:
		return KindError
	case level >= slog.LevelWarn:
		return KindWarning
	case level >= slog.LevelInfo:
		return KindInfo
	}
	return KindDebug
}

func inGroup(groups, name string) string {
	if name == "" {
		return groups
	}
	return groups + name + "."
}

func appendAttr(line []byte, groups string, attr slog.Attr) []byte {
	value := attr.Value.Resolve()
	switch {
	case value.Kind() == slog.KindGroup:
		for _, member := range value.Group() {
			line = appendAttr(line, inGroup(groups, attr.Key), member)
		}
		return line
	case attr.Key == "" && value.Any() == nil:
		return line
	case value.Kind() == slog.KindTime:
		value = slog.StringValue(value.Time().Format(time.RFC3339Nano))
	}
	line = appendWord(append(line, ' '), groups+attr.Key)
	if value.Kind() == slog.KindAny {
		return appendAny(append(line, '='), value)
	}
	return appendWord(append(line, '='), value.String())
}

// appendAny writes a value that has no text of its own as JSON, since fmt does not survive a cycle.
func appendAny(line []byte, value slog.Value) []byte {
	switch value.Any().(type) {
	case error, interface{ String() string }:
		return appendWord(line, value.String())
	}
	return append(line, marshalWithin(value.Any(), maxDepth)...)
}

// appendWord quotes as JSON does, which is a form in which the capture finds secrets.
func appendWord(line []byte, word string) []byte {
	breaks := func(r rune) bool { return r == ' ' || r == '=' || r == '"' || !unicode.IsPrint(r) }
	if word == "" || strings.ContainsFunc(word, breaks) {
		return appendString(line, word)
	}
	return append(line, word...)
}
