package outcap

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A field is one key of a struct, by the rules of encoding/json.
type field struct {
	name    string
	index   []int
	tagged  bool
	options []string
}

var fieldCache sync.Map

func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	all := collectFields(t, nil, nil)
	var fields []field
	for at, candidate := range all {
		hidden := false
		for other, rival := range all {
			hidden = hidden || (other != at && rival.name == candidate.name && rival.rank() <= candidate.rank())
		}
		if !hidden {
			fields = append(fields, candidate)
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// rank orders fields of one name: the shallowest wins, and then the tagged. A tie hides both.
func (f field) rank() int {
	if f.tagged {
		return 2*len(f.index) - 1
	}
	return 2 * len(f.index)
}

func collectFields(t reflect.Type, path []int, around []reflect.Type) (fields []field) {
	if slices.Contains(around, t) {
		return nil
	}
	for at := range t.NumField() {
		declared := t.Field(at)
		tag, inner := declared.Tag.Get("json"), declared.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		words, index := strings.Split(tag, ","), append(slices.Clip(path), at)
		switch {
		case tag == "-":
		case declared.Anonymous && words[0] == "" && inner.Kind() == reflect.Struct:
			fields = append(fields, collectFields(inner, index, append(around, t))...)
		case declared.IsExported():
			fields = append(fields, field{cmp.Or(words[0], declared.Name), index, words[0] != "", words[1:]})
		}
	}
	return fields
}

func (f field) omits(v reflect.Value) bool {
	if slices.Contains(f.options, "omitzero") {
		own, ok := v.Interface().(interface{ IsZero() bool })
		if isNil(v) || (ok && own.IsZero()) || (!ok && v.IsZero()) {
			return true
		}
	}
	if !slices.Contains(f.options, "omitempty") {
		return false
	}
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice:
		return v.Len() == 0
	}
	return v.Kind() != reflect.Struct && v.IsZero()
}

// quotes says whether the field's JSON goes inside a string.
func (f field) quotes(v reflect.Value) bool {
	kind := reflect.Indirect(v).Kind()
	isScalar := kind == reflect.String || (reflect.Bool <= kind && kind <= reflect.Float64)
	return isScalar && slices.Contains(f.options, "string") && !marshalsItself(v.Type())
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func:
		return v.IsNil()
	}
	return !v.IsValid()
}
