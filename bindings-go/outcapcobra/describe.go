package outcapcobra

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"outcap"
)

// Describe gives the help model of command and all of its subcommands, without what is hidden.
// Positional arguments are read from each command's Use, such as "copy SOURCE... [target]".
func Describe(command *cobra.Command) (*outcap.Help, error) {
	return outcap.NewHelp(describe(command, true))
}

// describe with forTools leaves out what a call of a tool could not use: the arguments and local
// flags of a parent, and the commands that write shell completions.
func describe(command *cobra.Command, forTools bool) outcap.CommandSpec {
	spec := outcap.CommandSpec{Name: command.Name(), Description: command.Long, Usage: command.UseLine()}
	if spec.Description == "" {
		spec.Description = command.Short
	}
	for line := range strings.Lines(command.Example) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			spec.Examples = append(spec.Examples, strings.TrimPrefix(line, "$ "))
		}
	}
	for _, subcommand := range command.Commands() {
		isCompletion := subcommand.Name() == "completion" && !command.HasParent()
		if subcommand.IsAvailableCommand() && !(forTools && isCompletion) {
			spec.Subcommands = append(spec.Subcommands, describe(subcommand, forTools))
		}
	}
	isParent := spec.Subcommands != nil
	eachFlag(command, func(flag *pflag.Flag) {
		// Each subcommand lists the persistent flags itself.
		_, isOurs := flag.Value.(*standard)
		isPersistent := command.LocalNonPersistentFlags().Lookup(flag.Name) == nil
		isUsable := !isOurs && !isPersistent && command.Root().TraverseChildren
		if !flag.Hidden && (!forTools || !isParent || isUsable) {
			spec.Flags = append(spec.Flags, parameter(flag))
		}
	})
	if !isParent || (!forTools && command.Runnable()) {
		spec.Arguments = arguments(command)
	}
	return spec
}

func parameter(flag *pflag.Flag) outcap.Parameter {
	if ours, ok := flag.Value.(*standard); ok {
		return ours.definition.Parameter
	}
	_, description := pflag.UnquoteUsage(flag)
	_, isList := flag.Value.(pflag.SliceValue)
	result := outcap.Parameter{
		Name:        flag.Name,
		Shorthand:   flag.Shorthand,
		Type:        "string",
		Description: description,
		Default:     flag.DefValue,
		Required:    slices.Contains(flag.Annotations[cobra.BashCompOneRequiredFlag], "true"),
		Repeatable:  isList,
	}
	kind := flag.Value.Type()
	if isList || strings.HasPrefix(kind, "stringTo") {
		result.Default = strings.TrimSuffix(strings.TrimPrefix(flag.DefValue, "["), "]")
	}
	switch strings.TrimRight(strings.TrimSuffix(kind, "Slice"), "0123456789") {
	case "int", "uint":
		result.Type = "integer"
	case "float":
		result.Type = "number"
	case "count":
		result.Type, result.Default = "count", ""
	case "bool":
		if isList {
			break
		}
		if result.Type = "boolean"; flag.DefValue == "true" {
			result.Negation = "--" + flag.Name + "=false"
		} else {
			result.Default = ""
		}
	}
	return result
}

// One operand of a synopsis: a group in brackets, a flag with its value, or a word.
var operand = regexp.MustCompile(`(\[[^\]]*\]+|[({][^)}]*[)}]|-\S+ [^\s\[-]+|<[^>]*>|[^\s.]+(?:\.\w+)?)( ?\.\.\.)?`)

func arguments(command *cobra.Command) (all []outcap.Parameter) {
	_, synopsis, _ := strings.Cut(command.Use, " ")
	for _, word := range operand.FindAllString(synopsis, -1) {
		name := strings.ToLower(strings.Trim(word, "[]<>(){}. "))
		if name != "" && name[0] != '-' && name != "flags" && name != "options" {
			isOptional, isMany := word[0] == '[', strings.Contains(word, "...")
			all = append(all, outcap.Parameter{Name: name, Required: !isOptional, Variadic: isMany})
		}
	}
	return all
}
