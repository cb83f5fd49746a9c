// Package outcapcobra gives a cobra program -o, --json, --quiet, --no-color and --help-json.
package outcapcobra

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"outcap"
)

// A standard is the value of a flag that AddFlags added.
type standard struct {
	pflag.Value
	definition outcap.StandardFlag
	command    *cobra.Command
}

// Set turns --help-json into --help, for which cobra skips its checks of arguments and its hooks.
func (s *standard) Set(text string) error {
	if err := s.Value.Set(text); err != nil || s.definition.Role != "help_json" {
		return err
	}
	s.command.InitDefaultHelpFlag()
	return s.command.Flags().Set("help", text)
}

// AddFlags adds the flags that are still free to command and its subcommands. Call it when they all
// exist, and after any SetHelpFunc.
func AddFlags(command *cobra.Command) error {
	for _, subcommand := range command.Commands() {
		if err := AddFlags(subcommand); err != nil {
			return err
		}
	}
	var taken []string
	isDone := command.DisableFlagParsing
	eachFlag(command, func(flag *pflag.Flag) {
		_, isOurs := flag.Value.(*standard)
		isDone = isDone || isOurs
		taken = append(taken, "--"+flag.Name, "-"+flag.Shorthand)
	})
	free, err := outcap.StandardFlags(taken)
	if err != nil || isDone {
		return err
	}
	flags := command.Flags()
	for _, it := range free {
		if it.Choices == nil {
			flags.BoolP(it.Name, it.Shorthand, false, it.Description)
		} else {
			flags.StringP(it.Name, it.Shorthand, "", it.Description+": "+strings.Join(it.Choices, ", "))
			complete := cobra.FixedCompletions(it.Choices, cobra.ShellCompDirectiveNoFileComp)
			if err := command.RegisterFlagCompletionFunc(it.Name, complete); err != nil {
				return err
			}
		}
		flag := flags.Lookup(it.Name)
		flag.Value = &standard{flag.Value, it, command}
	}
	plain := command.HelpFunc()
	command.SetHelpFunc(func(asked *cobra.Command, words []string) {
		if given(asked)["help_json"] != "true" {
			plain(asked, words)
		} else if err := printHelp(asked); err != nil {
			asked.PrintErrln(err)
		}
	})
	return nil
}

func printHelp(command *cobra.Command) error {
	help, err := outcap.NewHelp(describe(command, false))
	if err != nil {
		return err
	}
	defer help.Close()
	text, err := help.JSON()
	if err == nil {
		_, err = fmt.Fprint(command.OutOrStdout(), text)
	}
	return err
}

// eachFlag visits the flags of a command, and then those that it inherits.
func eachFlag(command *cobra.Command, visit func(*pflag.Flag)) {
	command.LocalFlags().VisitAll(visit)
	command.InheritedFlags().VisitAll(visit)
}

// given holds the standard flags that were typed, by role. With TraverseChildren, a parent has its own.
func given(command *cobra.Command) map[string]string {
	if command == nil {
		return map[string]string{}
	}
	values := given(command.Parent())
	command.Flags().Visit(func(flag *pflag.Flag) {
		if ours, ok := flag.Value.(*standard); ok {
			values[ours.definition.Role] = ours.String()
		}
	})
	return values
}
