package outcap

// #include <outcap.h>
import "C"

import "encoding/json"

// A CommandSpec describes a command line, in the shape of --help-json.
type CommandSpec struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Usage is the synopsis, from the program's name on.
	Usage string `json:"usage"`
	// Examples are whole command lines.
	Examples    []string      `json:"examples,omitempty"`
	Subcommands []CommandSpec `json:"subcommands,omitempty"`
	Flags       []Parameter   `json:"flags,omitempty"`
	// Arguments are the positional parameters, in order.
	Arguments []Parameter `json:"arguments,omitempty"`
}

// A Parameter is a flag or a positional argument. docs/help-json.md describes its keys.
type Parameter struct {
	Name      string `json:"name"`
	Shorthand string `json:"shorthand,omitempty"`
	// Type is "string", "integer", "number", "boolean" or "count".
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description"`
	Default     string   `json:"default,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Choices     []string `json:"choices,omitempty"`
	Repeatable  bool     `json:"repeatable,omitempty"`
	Variadic    bool     `json:"variadic,omitempty"`
	Arity       int      `json:"arity,omitempty"`
	Switch      string   `json:"switch,omitempty"`
	Negation    string   `json:"negation,omitempty"`
}

// A Help is a checked description of a command.
type Help struct{ handle *handle[*C.outcap_help] }

// NewHelp checks a [CommandSpec], or a [json.RawMessage] that a program printed for --help-json.
func NewHelp[T CommandSpec | json.RawMessage](model T) (*Help, error) {
	var made *C.outcap_help
	var failure *C.outcap_error
	if C.outcap_help_new(lend(marshal(model)), &made, &failure) != C.OUTCAP_OK {
		return nil, takeError(failure)
	}
	return &Help{newHandle(made, func(p *C.outcap_help) { C.outcap_help_free(p) })}, nil
}

// JSON gives what --help-json prints.
func (h *Help) JSON() (string, error) {
	return get(h.handle.shared, func(help *C.outcap_help) (string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_help_json(help, &buffer, &failure)
		return takeText(buffer, failure)
	})
}

// Tools gives a JSON array with an MCP tool definition for each command that has no subcommands.
func (h *Help) Tools() (json.RawMessage, error) {
	return get(h.handle.shared, func(help *C.outcap_help) (json.RawMessage, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_help_tools(help, &buffer, &failure)
		return takeJSON[json.RawMessage](buffer, failure)
	})
}

// Argv checks a call of one of those tools, and gives the words that follow the program's name.
func (h *Help) Argv(tool string, arguments any) ([]string, error) {
	values := marshal(arguments)
	return get(h.handle.shared, func(help *C.outcap_help) ([]string, error) {
		var buffer *C.outcap_buffer
		var failure *C.outcap_error
		C.outcap_help_argv(help, lend(tool), lend(values), &buffer, &failure)
		return takeJSON[[]string](buffer, failure)
	})
}

// Close frees the model.
func (h *Help) Close() error { return h.handle.close() }

// A StandardFlag is a flag for an adapter to add to a program.
type StandardFlag struct {
	// Role is "output", "json", "quiet", "no_color" or "help_json".
	Role string `json:"role"`
	Parameter
}

// StandardFlags gives the standard flags that are free. taken holds the program's own, as typed: "-o".
func StandardFlags(taken []string) ([]StandardFlag, error) {
	var buffer *C.outcap_buffer
	var failure *C.outcap_error
	C.outcap_standard_flags(lend(marshal(taken)), &buffer, &failure)
	return takeJSON[[]StandardFlag](buffer, failure)
}
