package outcap

// #include <outcap.h>
import "C"

import (
	"io"
	"time"

	"outcap/opt"
)

// A Section is a titled log that a reader can follow. From, Key and At give changed copies.
type Section struct {
	log                *Log
	title, source, key string
	time               time.Time
}

// Section gives the section title, which is made if it is new.
func (l *Log) Section(title string) Section {
	return Section{log: l, title: mend(title)}.Describe("")
}

// Describe sets the description that a list of sections shows, unless it is empty.
func (s Section) Describe(description string) Section {
	_ = s.log.speak(func(_ *Log, capture *C.outcap_capture) error {
		C.outcap_capture_section(capture, lend(s.title), lend(mend(description)), nil)
		return nil
	})
	return s
}

// From names who speaks. By default it is the section itself.
func (s Section) From(source string) Section {
	s.source = source
	return s
}

// Key makes each message replace the earlier one with that key, and move to the end.
func (s Section) Key(key string) Section {
	s.key = mend(key)
	return s
}

// At dates messages. By default they are dated when they are said.
func (s Section) At(time time.Time) Section {
	s.time = time
	return s
}

func (s Section) event(kind Kind) C.outcap_event {
	event := labelled(kind, s.source)
	event.section, event.key = lend(s.title), lend(s.key)
	event.time_ms = C.uint64_t(max(s.time.UnixMilli(), 0))
	return event
}

// Say adds any value.
func (s Section) Say(kind Kind, value any) { s.log.add(s.event(kind), value) }

// Success adds a message that something went well.
func (s Section) Success(message string) { s.Say(KindSuccess, message) }

// Info adds a message.
func (s Section) Info(message string) { s.Say(KindInfo, message) }

// Warn adds a warning.
func (s Section) Warn(message string) { s.Say(KindWarning, message) }

// Error adds an error.
func (s Section) Error(message string) { s.Say(KindError, message) }

// Debug adds a message that is shown only at debug verbosity.
func (s Section) Debug(message string) { s.Say(KindDebug, message) }

// Writer is [Log.Writer] for the section.
func (s Section) Writer(kind Kind) io.WriteCloser { return s.log.writer(s.event(kind)) }

// A SectionInfo names a section.
type SectionInfo struct {
	Title       string `json:"title"`
	Description string `json:"description"`
}

// Sections lists the sections, oldest first.
func (c *Capture) Sections() ([]SectionInfo, error) {
	return get(c.handle.alone, func(capture *C.outcap_capture) ([]SectionInfo, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_capture_sections(capture, &buffer, &failure)
		return takeJSON[[]SectionInfo](buffer, failure)
	})
}

// A SectionPage holds lines of a section.
type SectionPage struct {
	// Text is the lines, each ending in a newline.
	Text string `json:"text"`
	// Cursor is the [opt.Cursor] that gives only what comes after them.
	Cursor uint64 `json:"cursor"`
}

// ReadSection gives the lines of the section title.
func (c *Capture) ReadSection(title string, options ...opt.Option) (SectionPage, error) {
	settings := encode(options)
	return get(c.handle.alone, func(capture *C.outcap_capture) (SectionPage, error) {
		var cursor C.uint64_t
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_capture_read_section(capture, lend(mend(title)), settings, &cursor, &buffer, &failure)
		text, err := takeText(buffer, failure)
		return SectionPage{text, uint64(cursor)}, err
	})
}
