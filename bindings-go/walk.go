package outcap

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// A walk writes the values that encoding/json refuses or loses, with the spellings that the core's
// value.rs gives for every language. What that package can write, it still does.
type walk struct {
	out   []byte
	limit int
	// The containers that are being written, and those that proved to hold a cycle. Each of the
	// latter is written once, since a graph has too many paths.
	seen   map[place]bool
	cycles int
	// How many errors are being written. Inside one, every error has the same form.
	inErrors int
}

// A place tells one container from another.
type place struct {
	address uintptr
	length  int
	kind    reflect.Type
}

func (w *walk) text(text string) { w.out = appendString(w.out, text) }

func (w *walk) value(v reflect.Value, depth int) {
	start := len(w.out)
	defer func() {
		if reason := recover(); reason != nil {
			w.out = appendString(w.out[:start], unreadable(reason))
		}
	}()
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.CanAddr() && marshalsItself(v.Addr().Type()) {
		v = v.Addr()
	}
	switch {
	case isNil(v):
		w.out = append(w.out, "null"...)
	case marshalsItself(v.Type()) && !(w.inErrors > 0 && isError(v.Type())):
		w.leaf(v)
	case v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || v.Kind() == reflect.Slice:
		w.enter(v, depth)
	default:
		w.contents(v, depth)
	}
}

func unreadable(reason any) string { return fmt.Sprintf("[Unreadable: %v]", reason) }

func (w *walk) leaf(v reflect.Value) {
	text, err := standard(v.Interface())
	if inner := (*json.MarshalerError)(nil); errors.As(err, &inner) {
		err = inner.Err
	}
	if err != nil {
		w.text(unreadable(err))
	}
	w.out = append(w.out, text...)
}

func (w *walk) enter(v reflect.Value, depth int) {
	here, cycles := place{address: v.Pointer(), kind: v.Type()}, w.cycles
	if v.Kind() == reflect.Slice {
		here.length = v.Len()
	}
	if w.seen[here] {
		w.cycles++
		w.text("[Circular]")
		return
	}
	if w.seen == nil {
		w.seen = map[place]bool{}
	}
	w.seen[here] = true
	defer func() {
		if w.cycles == cycles {
			delete(w.seen, here)
		}
	}()
	w.contents(v, depth)
}

func (w *walk) contents(v reflect.Value, depth int) {
	kind := v.Kind()
	isBytes := kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
	isList := (kind == reflect.Slice && !isBytes) || kind == reflect.Array
	switch {
	case depth >= w.limit && (isList || kind == reflect.Map || kind == reflect.Struct || isError(v.Type())):
		w.text("[Too deep]")
	case isError(v.Type()):
		w.failure(v.Interface().(error), depth+1)
	case kind == reflect.Pointer:
		w.value(v.Elem(), depth)
	case isList:
		w.out = append(w.out, '[')
		for at := range v.Len() {
			w.value(v.Index(at), depth+1)
			w.out = append(w.out, ',')
		}
		w.out = closed(w.out, ']')
	case kind == reflect.Map:
		w.entries(v, depth+1)
	case kind == reflect.Struct:
		w.out = append(w.out, '{')
		w.fields(v, depth+1, func(string, reflect.Value) bool { return true })
		w.out = closed(w.out, '}')
	case kind == reflect.Func:
		name := runtime.FuncForPC(v.Pointer()).Name()
		w.text("[Function " + name[strings.LastIndexByte(name, '.')+1:] + "]")
	case v.CanFloat() && math.IsNaN(v.Float()):
		w.text("NaN")
	case v.CanFloat() && math.IsInf(v.Float(), 1):
		w.text("Infinity")
	case v.CanFloat() && math.IsInf(v.Float(), -1):
		w.text("-Infinity")
	case v.CanComplex():
		w.text(fmt.Sprint(v.Complex()))
	default:
		w.leaf(v)
	}
}

func (w *walk) member(key string, v reflect.Value, depth int) {
	w.out = append(appendString(w.out, key), ':')
	w.value(v, depth)
	w.out = append(w.out, ',')
}

// entries writes a map in the order of its keys. A key that is not a string is its own JSON.
func (w *walk) entries(v reflect.Value, depth int) {
	type entry struct {
		key   string
		value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		name := key.String()
		if key.Kind() != reflect.String {
			start := len(w.out)
			w.value(key, depth)
			name, w.out = string(w.out[start:]), w.out[:start]
			_ = json.Unmarshal([]byte(name), &name)
		}
		entries = append(entries, entry{name, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	w.out = append(w.out, '{')
	for _, entry := range entries {
		w.member(entry.key, entry.value, depth)
	}
	w.out = closed(w.out, '}')
}

func (w *walk) fields(v reflect.Value, depth int, wanted func(string, reflect.Value) bool) {
	for _, field := range fieldsOf(v.Type()) {
		item, err := v.FieldByIndexErr(field.index)
		if err != nil || field.omits(item) || !wanted(field.name, item) {
			continue
		}
		if field.quotes(item) {
			if text, err := standard(item.Interface()); err == nil {
				item = reflect.ValueOf(string(text))
			}
		}
		w.member(field.name, item, depth)
	}
}

// failure writes an error: its type and message, its exported fields, and what it wraps.
func (w *walk) failure(err error, depth int) {
	w.inErrors++
	defer func() { w.inErrors-- }()
	w.out = append(w.out, '{')
	w.member("type", reflect.ValueOf(errorType(err)), depth)
	// Sprint survives a nil receiver.
	w.member("message", reflect.ValueOf(fmt.Sprint(err)), depth)
	w.member("stack", reflect.Value{}, depth)
	if v := reflect.Indirect(reflect.ValueOf(err)); v.Kind() == reflect.Struct {
		w.fields(v, depth, func(name string, item reflect.Value) bool {
			taken := slices.Contains([]string{"type", "message", "stack", "errors", "cause"}, name)
			return !taken && !isNil(item) && !isError(item.Type())
		})
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		w.member("errors", reflect.ValueOf(joined.Unwrap()), depth)
	} else if cause := errors.Unwrap(err); cause != nil {
		w.member("cause", reflect.ValueOf(cause), depth)
	}
	w.out = closed(w.out, '}')
}

// marshalError gives an error in that form even if it has a JSON form of its own.
func marshalError(err error) []byte {
	if isNil(reflect.ValueOf(err)) {
		return []byte("null")
	}
	w := walk{limit: maxDepth}
	w.failure(err, 1)
	return w.out
}

// errorType names an error's type. A private one, such as that of errors.New, is just Error.
func errorType(err error) string {
	t := reflect.TypeOf(err)
	if t == reflect.TypeFor[*Error]() {
		return "StructuredError"
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !token.IsExported(t.Name()) {
		return "Error"
	}
	return t.Name()
}
