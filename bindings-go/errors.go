package outcap

// #include <outcap.h>
import "C"

import (
	"encoding/json"
	"errors"
	"reflect"
)

// An Error has a code that a program can match, and words that tell a reader what to do.
type Error struct {
	// Code names the kind of failure, in upper snake case.
	Code string `json:"code"`
	// Message says what went wrong.
	Message string `json:"message"`
	// Guidance says what to do about it.
	Guidance string `json:"guidance,omitempty"`
	// RecoveryCommand is a shell command that helps.
	RecoveryCommand string `json:"recovery_command,omitempty"`
	// Context holds the values that the failure is about. Numbers from JSON are [json.Number]s.
	Context map[string]any `json:"context,omitempty"`
	// RequestID names the request that failed.
	RequestID string `json:"request_id,omitempty"`
	// Cause is what Unwrap gives.
	Cause error `json:"-"`

	// The JSON that this was read from, which has an order of keys that Context lacks.
	source string
}

// errorFields is an Error without its methods.
type errorFields Error

func (e *Error) Error() string { return e.Message }

// Unwrap gives the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Is matches by code, so that errors.Is(err, &Error{Code: "OUTPUT_EXPIRED"}) works.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other != nil && other.Code == e.Code
}

// UnmarshalJSON reads an error's JSON form.
func (e *Error) UnmarshalJSON(text []byte) error {
	*e = Error{source: string(text)}
	return unmarshal(e.source, (*errorFields)(e))
}

// MarshalJSON gives the error's JSON form. It fails for a bad code or an empty message.
func (e *Error) MarshalJSON() ([]byte, error) {
	native, err := e.native()
	if err != nil {
		return nil, err
	}
	defer C.outcap_error_free(native)
	return []byte(own(C.outcap_error_json(native))), nil
}

// native gives the library's checked copy, for the caller to free.
func (e *Error) native() (*C.outcap_error, error) {
	fields := struct {
		*errorFields
		Context any `json:"context,omitempty"`
	}{(*errorFields)(e), e.Context}
	var first struct{ Context json.RawMessage }
	var context map[string]any
	if unmarshal(e.source, &first) == nil && unmarshal(string(first.Context), &context) == nil &&
		reflect.DeepEqual(context, e.Context) {
		fields.Context = first.Context
	}
	var made, failure *C.outcap_error
	C.outcap_error_from_json(lend(marshal(fields)), &made, &failure)
	return made, takeError(failure)
}

// AsError gives any error as an [*Error], and nil for nil. The code is that of an Error that err
// wraps, or else comes from err's type: an [*io/fs.PathError] is PATH_ERROR.
func AsError(err error) *Error {
	if structured, ok := err.(*Error); ok || err == nil {
		return structured
	}
	var result Error
	if inner := (*Error)(nil); errors.As(err, &inner) && inner != nil {
		result = *inner
		result.Message = err.Error()
	} else {
		var made, failure *C.outcap_error
		C.outcap_error_from_exception(lend(errorType(err)), lend(err.Error()), lend(""), &made, &failure)
		result = *takeEither(made, failure)
	}
	result.Cause = err
	return &result
}

// takeError frees the error that a call gave, if any, and returns it.
func takeError(failure *C.outcap_error) error {
	if failure == nil {
		return nil
	}
	return takeEither(nil, failure)
}

// takeEither is takeError for a call that makes an error, or fails to.
func takeEither(made, failure *C.outcap_error) *Error {
	if failure != nil {
		made = failure
	}
	defer C.outcap_error_free(made)
	var result Error
	// The library wrote this JSON, so it is valid.
	_ = result.UnmarshalJSON([]byte(own(C.outcap_error_json(made))))
	return &result
}

// A Template is the wording of one code. Each {name} in it is filled from an error's context.
type Template struct {
	Message         string `json:"message"`
	Guidance        string `json:"guidance,omitempty"`
	RecoveryCommand string `json:"recovery_command,omitempty"`
}

// A Catalogue holds a program's error codes.
type Catalogue struct{ handle *handle[*C.outcap_catalogue] }

// NewCatalogue checks the templates, which are keyed by code.
func NewCatalogue(templates map[string]Template) (*Catalogue, error) {
	var made *C.outcap_catalogue
	var failure *C.outcap_error
	if C.outcap_catalogue_new(lend(marshal(templates)), &made, &failure) != C.OUTCAP_OK {
		return nil, takeError(failure)
	}
	return &Catalogue{newHandle(made, func(p *C.outcap_catalogue) { C.outcap_catalogue_free(p) })}, nil
}

// New makes the error code from a context, which is a map, a struct or nil. If that cannot be done,
// the error that it returns says why.
func (c *Catalogue) New(code string, context any) *Error {
	values := marshal(context)
	return AsError(c.handle.shared(func(catalogue *C.outcap_catalogue) error {
		var made, failure *C.outcap_error
		C.outcap_catalogue_error(catalogue, lend(code), lend(values), &made, &failure)
		return takeEither(made, failure)
	}))
}

// Close frees the catalogue.
func (c *Catalogue) Close() error { return c.handle.close() }
