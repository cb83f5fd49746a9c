package outcap

// #include <outcap.h>
import "C"

import "outcap/opt"

// Format gives a value as "table" (if format is empty), "json", "yaml", "jsonl" or "markdown".
func Format(data any, format string, options ...opt.Option) (string, error) {
	var buffer *C.outcap_buffer
	var failure *C.outcap_error
	C.outcap_format(lend(marshal(data)), lend(format), encode(options), &buffer, &failure)
	return takeText(buffer, failure)
}

// FormatTable formats headers and rows. Each row is a slice with a cell for each header.
func FormatTable(headers []string, rows any, format string, options ...opt.Option) (string, error) {
	var buffer *C.outcap_buffer
	var failure *C.outcap_error
	C.outcap_format_table(
		lend(marshal(headers)), lend(marshal(rows)), lend(format), encode(options), &buffer, &failure)
	return takeText(buffer, failure)
}

// FormatError formats any error, as [AsError] sees it.
func FormatError(subject error, format string, options ...opt.Option) (text string, err error) {
	var native, failure *C.outcap_error
	if structured := AsError(subject); structured != nil {
		if native, err = structured.native(); err != nil {
			return "", err
		}
		defer C.outcap_error_free(native)
	}
	var buffer *C.outcap_buffer
	C.outcap_format_error(native, lend(format), encode(options), &buffer, &failure)
	return takeText(buffer, failure)
}

// FormatFlags are what a command line said about the format.
type FormatFlags struct {
	// JSON is whether --json was given.
	JSON bool `json:"json"`
	// Output is the value of -o.
	Output string `json:"output,omitempty"`
	// Env is the variable that names the format when no flag does, if not OUTCAP_OUTPUT.
	Env string `json:"env,omitempty"`
}

// ResolveFormat names the format that flags choose.
func ResolveFormat(flags FormatFlags) (string, error) {
	var buffer *C.outcap_buffer
	var failure *C.outcap_error
	C.outcap_resolve_format(lend(marshal(flags)), &buffer, &failure)
	return takeText(buffer, failure)
}

// ErrorsToStderr says whether a command prints errors in this format to stderr, and not to stdout.
func ErrorsToStderr(format string) bool { return bool(C.outcap_errors_to_stderr(lend(format))) }

// ColorEnabled says whether what is printed to stdout, or else to stderr, should be coloured.
func ColorEnabled(forStderr bool) bool { return bool(C.outcap_color_enabled(C.bool(forStderr), false)) }
