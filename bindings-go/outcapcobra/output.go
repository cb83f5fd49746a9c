package outcapcobra

import (
	"io"

	"github.com/spf13/cobra"

	"outcap"
	"outcap/opt"
)

// EnvAnnotation is the key, in the root command's Annotations, of the environment variable that names
// the format when no flag does. By default that is OUTCAP_OUTPUT.
const EnvAnnotation = "outcap.env"

// A Printer prints a command's results and errors as its flags ask.
type Printer struct {
	// Format is the name of the chosen format.
	Format string
	// Quiet and NoColor are those flags.
	Quiet, NoColor bool

	command *cobra.Command
}

// Output gives the printer of a running command. An unknown format is an error, and comes with a
// printer of the default one.
func Output(command *cobra.Command) (*Printer, error) {
	flags := given(command)
	format, err := outcap.ResolveFormat(outcap.FormatFlags{
		JSON: flags["json"] == "true", Output: flags["output"], Env: command.Root().Annotations[EnvAnnotation],
	})
	return &Printer{format, flags["quiet"] == "true", flags["no_color"] == "true", command}, err
}

func (p *Printer) options(more []opt.Option) []opt.Option {
	return append([]opt.Option{opt.Quiet(p.Quiet), opt.NoColor(p.NoColor)}, more...)
}

// Print prints a value.
func (p *Printer) Print(data any, options ...opt.Option) error {
	return writeTo(p.command.OutOrStdout())(outcap.Format(data, p.Format, p.options(options)...))
}

// PrintTable prints headers and rows.
func (p *Printer) PrintTable(headers []string, rows any, options ...opt.Option) error {
	return writeTo(p.command.OutOrStdout())(outcap.FormatTable(headers, rows, p.Format, p.options(options)...))
}

// PrintError prints any error: to stderr for a table, and otherwise to stdout.
func (p *Printer) PrintError(err error) error {
	stream := p.command.OutOrStdout()
	if outcap.ErrorsToStderr(p.Format) {
		stream = p.command.ErrOrStderr()
	}
	return writeTo(stream)(outcap.FormatError(err, p.Format, p.options(nil)...))
}

func writeTo(stream io.Writer) func(string, error) error {
	return func(text string, err error) error {
		if err == nil {
			_, err = io.WriteString(stream, text)
		}
		return err
	}
}

// Execute adds the flags, runs the program, prints its error in the chosen format, and gives the exit
// code: 0, 1 after an error, or 2 for an unknown format.
func Execute(root *cobra.Command) int {
	root.SilenceErrors, root.SilenceUsage = true, true
	command, err := root, AddFlags(root)
	if err == nil {
		command, err = root.ExecuteC()
	}
	if err == nil {
		return 0
	}
	printer, badFormat := Output(command)
	if printer.PrintError(err) != nil {
		command.PrintErrln(err)
	}
	if badFormat != nil {
		return 2
	}
	return 1
}
