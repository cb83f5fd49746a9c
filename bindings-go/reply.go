package outcap

// #include <outcap.h>
import "C"

import (
	"cmp"
	"encoding/json"
	"errors"
	"sync"
)

// forms are the two forms of a result.
type forms struct{ json, text string }

// String gives the text form, for a person or a model.
func (f *forms) String() string { return f.text }

// MarshalJSON gives the JSON form, compact and with the same bytes in every language.
func (f *forms) MarshalJSON() ([]byte, error) { return []byte(f.json), nil }

func takeForms(reply *C.outcap_reply, failure *C.outcap_error) (_ forms, isBare bool, _ error) {
	if failure != nil {
		return forms{}, false, takeError(failure)
	}
	defer C.outcap_reply_free(reply)
	both := forms{own(C.outcap_reply_json(reply)), own(C.outcap_reply_text(reply))}
	return both, bool(C.outcap_reply_is_bare(reply)), nil
}

// A Reply holds data if it is small, and otherwise a digest and a reference to a stored file. Print
// it for its text form, or marshal it for its JSON.
type Reply struct {
	forms
	isBare bool
	// Most replies are only passed on, so the JSON is read on first use.
	once   sync.Once
	fields replyFields
}

type replyFields struct {
	Mode    string          `json:"mode"`
	Status  *Status         `json:"status"`
	Data    json.RawMessage `json:"data"`
	FileRef *FileRef        `json:"file_ref"`
	Digest  string          `json:"digest"`
	RawID   string          `json:"raw_id"`
}

// A Status says how a program ended.
type Status struct {
	// Success means that it ended by itself, with code 0.
	Success bool `json:"success"`
	// ExitCode is nil if a signal ended it.
	ExitCode *int `json:"exit_code"`
	// Signal names the signal that ended it, such as SIGTERM.
	Signal string `json:"signal"`
	// TimedOut means that it was stopped at its time limit.
	TimedOut bool `json:"timed_out"`
	// Cancelled means that it was stopped by its context.
	Cancelled bool `json:"cancelled"`
	// PipeHeld means that a descendant still held its output open.
	PipeHeld bool `json:"pipe_held"`
	// DurationMS is how long it ran.
	DurationMS int64 `json:"duration_ms"`
}

// A FileRef describes a stored output.
type FileRef struct {
	// ID is what [Read], [Grep] and [Query] take.
	ID string `json:"id"`
	// Path is where the file is.
	Path string `json:"path"`
	// SizeBytes is the file's size.
	SizeBytes int64 `json:"size_bytes"`
	// LineCount counts its lines or records.
	LineCount int64 `json:"line_count"`
	// Fields lists the top-level keys of its records.
	Fields []string `json:"fields"`
	// Summary holds counts, such as record_count.
	Summary map[string]any `json:"summary"`
}

// Streams is the inline data of [Run].
type Streams struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// ErrNotInline is the error of [Reply.Decode] for data that was too large.
var ErrNotInline = errors.New("outcap: the reply holds a digest, not the data")

func takeReply(reply *C.outcap_reply, failure *C.outcap_error) (*Reply, error) {
	both, isBare, err := takeForms(reply, failure)
	if err != nil {
		return nil, err
	}
	return &Reply{forms: both, isBare: isBare}, nil
}

func (r *Reply) read() *replyFields {
	r.once.Do(func() {
		if r.isBare {
			r.fields.Data = json.RawMessage(r.json)
		} else {
			// The library wrote this JSON, so it is valid.
			_ = unmarshal(r.json, &r.fields)
		}
	})
	return &r.fields
}

// Mode is "inline" or "file_ref". It is empty for the bare data of the legacy output mode.
func (r *Reply) Mode() string { return r.read().Mode }

// Status says how the program ended. It is nil if no program wrote the data.
func (r *Reply) Status() *Status { return r.read().Status }

// FileRef describes the stored data. It is nil if nothing was stored.
func (r *Reply) FileRef() *FileRef { return r.read().FileRef }

// ID names the stored data. It is empty if nothing was stored.
func (r *Reply) ID() string { return cmp.Or(r.FileRef(), &FileRef{}).ID }

// RawID names the original bytes of inline text that cleaning changed.
func (r *Reply) RawID() string { return r.read().RawID }

// Digest is what matters most in data that is too large to be inline.
func (r *Reply) Digest() string { return r.read().Digest }

// Decode unmarshals inline data: a string for text, [Streams] for a command, a slice for records.
func (r *Reply) Decode(into any) error {
	if r.read().Data == nil {
		return ErrNotInline
	}
	return unmarshal(string(r.fields.Data), into)
}
