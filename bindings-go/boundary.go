package outcap

/*
#include <outcap.h>

static outcap_str header_version(void) { return outcap_cstr(OUTCAP_VERSION); }
*/
import "C"

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"outcap/opt"
)

// Version is the version of the library that is running.
func Version() string { return own(C.outcap_version()) }

// CheckVersion fails unless that library suits the header that this package was built with.
func CheckVersion() error {
	var failure *C.outcap_error
	C.outcap_check_version(C.header_version(), &failure)
	return takeError(failure)
}

// lend passes a string or bytes to one call, without a copy.
func lend[T ~string | ~[]byte](text T) C.outcap_str {
	// Both start with the pointer to their data.
	return C.outcap_str{ptr: *(**C.char)(unsafe.Pointer(&text)), len: C.size_t(len(text))}
}

// own copies a string out of the library.
func own(text C.outcap_str) string {
	return strings.Clone(unsafe.String((*byte)(unsafe.Pointer(text.ptr)), text.len))
}

// mend gives text that the library accepts, for calls that must not fail.
func mend(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// encode gives options as one JSON object. The library checks their names and values.
func encode(options []opt.Option) C.outcap_str {
	if len(options) == 0 {
		return C.outcap_str{}
	}
	object := append(make([]byte, 0, 128), '{')
	for _, option := range options {
		object = append(appendString(object, option.Name), ':')
		object = append(append(object, marshal(option.Value)...), ',')
	}
	return lend(closed(object, '}'))
}

// takeText frees what a call gave, and returns it as Go values.
func takeText(buffer *C.outcap_buffer, failure *C.outcap_error) (string, error) {
	if failure != nil {
		return "", takeError(failure)
	}
	defer C.outcap_buffer_free(buffer)
	return own(C.outcap_buffer_str(buffer)), nil
}

// takeJSON is takeText for a call that gives JSON.
func takeJSON[T any](buffer *C.outcap_buffer, failure *C.outcap_error) (value T, err error) {
	text, err := takeText(buffer, failure)
	if err == nil {
		err = unmarshal(text, &value)
	}
	return value, err
}
