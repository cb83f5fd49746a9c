// Package opt holds the options of outcap's calls. docs/options.md gives their defaults, and says
// which call takes which. A call refuses one that it lacks; of two with one name, the later wins.
package opt

import (
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"
)

// An Option is a snake-case name and a JSON value. The functions here make the known ones.
type Option struct {
	Name  string
	Value any
}

// milliseconds rounds up, so that a short limit is not mistaken for none.
func milliseconds(span time.Duration) int64 {
	return span.Milliseconds() + int64(min(span%time.Millisecond, 1))
}

// InlineThresholdBytes is the size up to which data is inline.
func InlineThresholdBytes(bytes int64) Option { return Option{"inline_threshold_bytes", bytes} }

// MaxOutputBytes caps a whole reply or page.
func MaxOutputBytes(bytes int64) Option { return Option{"max_output_bytes", bytes} }

// OutputMode is "auto", "inline", "file_ref" or "legacy".
func OutputMode(mode string) Option { return Option{"output_mode", mode} }

// Focus makes a digest favour lines that match a few words.
func Focus(words string) Option { return Option{"focus", words} }

// Hints says whether the text names commands ("cli") or tools ("mcp") for getting more.
func Hints(reader string) Option { return Option{"hints", reader} }

// ToolPrefix starts the name of each MCP tool.
func ToolPrefix(prefix string) Option { return Option{"tool_prefix", prefix} }

// ExitCode tells Fit how the program that wrote its text ended.
func ExitCode(code int) Option { return Option{"exit_code", code} }

// Terminal says whether carriage returns and cursor moves overwrite.
func Terminal(on bool) Option { return Option{"terminal", on} }

// Encoding is the encoding of the input, as a WHATWG label.
func Encoding(label string) Option { return Option{"encoding", label} }

// Secrets are masked before anything is shown or stored.
func Secrets(values ...string) Option { return Option{"secrets", values} }

// JQFilter is run on the array of all records.
func JQFilter(filter string) Option { return Option{"jq_filter", filter} }

// FilterTimeout ends that filter.
func FilterTimeout(limit time.Duration) Option {
	return Option{"filter_timeout_ms", milliseconds(limit)}
}

// Offset skips records, or bytes at the start of a page.
func Offset(count int64) Option { return Option{"offset", count} }

// Limit is the most records, lines or matches to give.
func Limit(count int64) Option { return Option{"limit", count} }

// StatsOnly gives the statistics of the records' fields in place of the records.
func StatsOnly() Option { return Option{"stats_only", true} }

// Dir is the store's folder.
func Dir(path string) Option { return Option{"dir", path} }

// Prefix starts the name of a stored file.
func Prefix(prefix string) Option { return Option{"prefix", prefix} }

// Session groups stored files.
func Session(name string) Option { return Option{"session", name} }

// QueryType ends the name of a stored file.
func QueryType(name string) Option { return Option{"query_type", name} }

// MaxAgeDays is the age past which stored files are removed.
func MaxAgeDays(days float64) Option { return Option{"max_age_days", days} }

// MaxFileBytes is the size past which text keeps only its start and its end.
func MaxFileBytes(bytes int64) Option { return Option{"max_file_bytes", bytes} }

// MaxTotalBytes is the size past which the store loses its oldest files.
func MaxTotalBytes(bytes int64) Option { return Option{"max_total_bytes", bytes} }

// Line is the first line of a page. For Read, a negative one counts from the end.
func Line(number int64) Option { return Option{"line", number} }

// Stream reads only "stdout" or "stderr".
func Stream(name string) Option { return Option{"stream", name} }

// Raw makes ReadAll give the bytes as they were before cleaning.
func Raw() Option { return Option{"raw", true} }

// Context shows lines before and after each match.
func Context(lines int) Option { return Option{"context", lines} }

// IgnoreCase matches in any letter case.
func IgnoreCase() Option { return Option{"ignore_case", true} }

// FixedStrings takes a pattern as plain text.
func FixedStrings() Option { return Option{"fixed_strings", true} }

// Cwd is the folder that a command runs in.
func Cwd(path string) Option { return Option{"cwd", path} }

// Env changes a command's environment: "NAME=value" sets a variable, and "NAME" removes it.
func Env(changes ...string) Option {
	variables := map[string]any{}
	for _, change := range changes {
		if !utf8.ValidString(change) {
			// JSON would alter it. As it is, the library refuses it.
			return Option{"env", json.RawMessage(change)}
		}
		name, value, isSet := strings.Cut(change, "=")
		if variables[name] = nil; isSet {
			variables[name] = value
		}
	}
	return Option{"env", variables}
}

// Input is what a command reads on stdin.
func Input(bytes []byte) Option { return Option{"input", bytes} }

// Timeout ends a command or a query.
func Timeout(limit time.Duration) Option { return Option{"timeout_ms", milliseconds(limit)} }

// PTY gives a command a pseudo-terminal for its output.
func PTY() Option { return Option{"pty", true} }

// Echo shows output as it comes.
func Echo() Option { return Option{"echo", true} }

// Stderr says whether CapturePrints takes in stderr too.
func Stderr(on bool) Option { return Option{"stderr", on} }

// Verbosity is "quiet", "normal", "verbose" or "debug".
func Verbosity(level string) Option { return Option{"verbosity", level} }

// Quiet shows only errors in a capture, and only the data in a format.
func Quiet(on bool) Option { return Option{"quiet", on} }

// Verbose sets the verbosity to verbose.
func Verbose(on bool) Option { return Option{"verbose", on} }

// Debug sets the verbosity to debug.
func Debug(on bool) Option { return Option{"debug", on} }

// SuppressConsole shows nothing.
func SuppressConsole(on bool) Option { return Option{"suppress_console", on} }

// JSON shows each event as a line of JSON.
func JSON(on bool) Option { return Option{"json", on} }

// NoColor never uses colour.
func NoColor(on bool) Option { return Option{"no_color", on} }

// OutputFormat is the form of Execute's data: "grouped", "simple" or "markdown".
func OutputFormat(form string) Option { return Option{"output_format", form} }

// Cursor reads only what is newer than the page of a section that gave it.
func Cursor(cursor uint64) Option { return Option{"cursor", cursor} }

// Color reads a section as a terminal shows it.
func Color() Option { return Option{"color", true} }

// Numbered numbers the items of a list.
func Numbered() Option { return Option{"numbered", true} }

// Header says that the first row of a table names its columns.
func Header() Option { return Option{"header", true} }

// Columns are the keys to show, in this order.
func Columns(keys ...string) Option { return Option{"columns", keys} }

// Width lays out as for a terminal this wide.
func Width(columns int) Option { return Option{"width", columns} }

// Condensed lays out as off a terminal.
func Condensed() Option { return Option{"condensed", true} }

// Unicode says whether rules and cuts are drawn with Unicode characters.
func Unicode(on bool) Option { return Option{"unicode", on} }

// Pretty says whether JSON is indented.
func Pretty(on bool) Option { return Option{"pretty", on} }

// Exempt names MCP tools whose results pass as they are.
func Exempt(tools ...string) Option { return Option{"exempt", tools} }

// Thresholds gives single MCP tools their own inline threshold.
func Thresholds(bytes map[string]int64) Option { return Option{"thresholds", bytes} }

// RecordTools names MCP tools that return records, and so also take jq_filter and the like.
func RecordTools(tools ...string) Option { return Option{"record_tools", tools} }
