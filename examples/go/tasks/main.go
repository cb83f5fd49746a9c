// Tasks is one cobra program for three readers.
//
//	go run ./tasks list            a person
//	go run ./tasks list -o yaml    a script, in any format
//	go run ./tasks --help-json     an agent, finding out what there is
package main

import (
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"outcap"
	"outcap/outcapcobra"
)

type task struct {
	ID    int    `json:"id"`
	State string `json:"state"`
	Title string `json:"title"`
}

var tasks = []task{{1, "done", "Write the parser"}, {2, "open", "Document the flags"}}

func print(command *cobra.Command, data any) error {
	out, err := outcapcobra.Output(command)
	if err != nil {
		return err
	}
	return out.Print(data)
}

func list(command *cobra.Command, _ []string) error { return print(command, tasks) }

func show(command *cobra.Command, words []string) error {
	at := slices.IndexFunc(tasks, func(it task) bool { return strconv.Itoa(it.ID) == words[0] })
	if at < 0 {
		return &outcap.Error{Code: "TASK_NOT_FOUND", Message: "No task " + words[0], RecoveryCommand: "tasks list"}
	}
	return print(command, tasks[at])
}

func main() {
	root := &cobra.Command{Use: "tasks", Short: "A small task list", Example: "tasks list -o yaml"}
	root.AddCommand(
		&cobra.Command{Use: "list", Short: "List tasks", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "show ID", Short: "Show one task", Args: cobra.ExactArgs(1), RunE: show},
	)
	os.Exit(outcapcobra.Execute(root))
}
