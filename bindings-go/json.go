package outcap

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// maxDepth is how deep the library lets a value nest.
const maxDepth = 128

// marshal gives any value as JSON. One that nests too deep stays too deep, for the library to refuse.
func marshal(value any) []byte { return marshalWithin(value, 2*maxDepth) }

// marshalWithin is encoding/json, except where that fails or would lose an error. Then it is a walk.
func marshalWithin(value any, limit int) []byte {
	if raw, ok := value.(json.RawMessage); ok && raw != nil {
		return raw
	}
	if isPlain(value, 0) {
		if text, err := standard(value); err == nil {
			if string(text) == "null" && reflect.ValueOf(value).Kind() == reflect.Slice {
				// No records are an empty list.
				return []byte("[]")
			}
			return text
		}
	}
	w := walk{limit: limit}
	w.value(reflect.ValueOf(value), 0)
	return w.out
}

// standard is json.Marshal without the escapes that are meant for HTML, and without panics.
func standard(value any) (text []byte, err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("%v", reason)
		}
	}()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	text = out.Bytes()[:out.Len()-1]
	if bytes.Contains(text, []byte(`\u`)) {
		text = []byte(needlessEscapes.Replace(string(text)))
	}
	return text, nil
}

// No other language escapes these. The first pair steps over a backslash that is itself escaped.
var needlessEscapes = strings.NewReplacer(
	`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029", `\ufffd`, "\ufffd")

// unmarshal is json.Unmarshal that keeps every digit of a number.
func unmarshal(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func appendString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := standard(text)
	return append(out, quoted...)
}

// closed ends an array or object, each of whose members was followed by a comma.
func closed(out []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(out, []byte(",")), bracket)
}

// isPlain says whether a value is shallow and holds no error, which encoding/json would give as {}.
func isPlain(value any, depth int) bool {
	if depth >= maxDepth {
		return false
	}
	switch value := value.(type) {
	case nil, string, bool, int, int64, float64:
	case []any:
		for _, item := range value {
			if !isPlain(item, depth+1) {
				return false
			}
		}
	case map[string]any:
		for _, item := range value {
			if !isPlain(item, depth+1) {
				return false
			}
		}
	default:
		return isPlainValue(reflect.ValueOf(value), depth)
	}
	return true
}

func isPlainValue(v reflect.Value, depth int) bool {
	if !v.IsValid() || !isOpen(v.Type()) {
		return true
	}
	if v.Kind() == reflect.Interface || v.Type() == reflect.TypeFor[map[string]any]() {
		return isPlain(v.Interface(), depth)
	}
	if depth >= maxDepth || isError(v.Type()) {
		return false
	}
	switch v.Kind() {
	case reflect.Pointer:
		return isPlainValue(v.Elem(), depth+1)
	case reflect.Struct:
		for _, field := range fieldsOf(v.Type()) {
			if item, err := v.FieldByIndexErr(field.index); err == nil && !isPlainValue(item, depth+1) {
				return false
			}
		}
	default:
		for _, item := range v.Seq2() {
			if !isPlainValue(item, depth+1) {
				return false
			}
		}
	}
	return true
}

func isError(t reflect.Type) bool { return t.Implements(reflect.TypeFor[error]()) }

func marshalsItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[json.Marshaler]()) ||
		t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

var openTypes sync.Map

// isOpen says whether values of a type can hold an error, or nest without end.
func isOpen(t reflect.Type) bool {
	known, ok := openTypes.Load(t)
	if !ok {
		known = findOpen(t, map[reflect.Type]bool{})
		openTypes.Store(t, known)
	}
	return known.(bool)
}

func findOpen(t reflect.Type, around map[reflect.Type]bool) bool {
	if marshalsItself(t) {
		return false
	}
	if around[t] || isError(t) {
		return true
	}
	around[t] = true
	defer delete(around, t)
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return findOpen(t.Elem(), around)
	case reflect.Struct:
		for _, field := range fieldsOf(t) {
			if findOpen(t.FieldByIndex(field.index).Type, around) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Interface
}
