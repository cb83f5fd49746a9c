package outcapcobra_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"outcap"
	"outcap/outcapcobra"
)

func fleet() *cobra.Command {
	root := &cobra.Command{Use: "fleet", Short: "Ships"}
	root.PersistentFlags().String("region", "eu", "The `place`")
	root.Flags().Bool("local", false, "Only for the root")
	stop := &cobra.Command{
		Use: "stop NAME [others...] [flags]", Args: cobra.MinimumNArgs(1), Example: "  # Now\n  fleet stop a",
		RunE: func(command *cobra.Command, words []string) error {
			out, err := outcapcobra.Output(command)
			if err != nil {
				return err
			}
			if words[0] == "ghost" {
				return &outcap.Error{Code: "NOT_FOUND", Message: "No ghost"}
			}
			reason, _ := command.Flags().GetString("reason")
			wait, _ := command.Flags().GetBool("wait")
			return out.PrintTable([]string{"name", "reason", "wait"}, [][]any{{words[0], reason, wait}})
		},
	}
	stop.Flags().String("reason", "", "Why")
	stop.Flags().Bool("wait", true, "Wait")
	stop.Flags().IntSlice("port", []int{80}, "Ports")
	stop.Flags().String("token", "", "")
	stop.Flags().MarkHidden("token")
	stop.MarkFlagRequired("reason")
	save := &cobra.Command{Use: "save", Run: func(*cobra.Command, []string) {}}
	save.Flags().StringP("output", "o", "", "The file")
	root.AddCommand(stop, save)
	return root
}

func execute(root *cobra.Command, words ...string) (code int, stdout, stderr string) {
	var out, errors strings.Builder
	root.SetOut(&out)
	root.SetErr(&errors)
	root.SetArgs(words)
	return outcapcobra.Execute(root), out.String(), errors.String()
}

func TestFormatsAndErrors(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	t.Setenv("OUTCAP_OUTPUT", "")
	for line, want := range map[string]string{
		"stop a --reason=b":                "0|name  reason  wait\na     b       true\n|",
		"stop a --reason=b -q":             "0|a  b  true\n|",
		"-o jsonl stop a --reason=b":       `0|{"name":"a","reason":"b","wait":true}` + "\n|",
		"stop ghost --reason=b":            "1||Error: No ghost\n  Code: NOT_FOUND\n",
		"stop ghost --reason=b -o YAML":    "1|code: NOT_FOUND\nmessage: No ghost\n|",
		"stop ghost --reason= -o x --json": "1|{\n  \"code\": \"NOT_FOUND\"",
		"stop a -o jsonl":                  `1|{"code":"ERROR","message":"required flag`,
		"stop a --reason=b -o xml":         "2||Error: ",
	} {
		for _, traverse := range []bool{false, true} {
			root := fleet()
			root.TraverseChildren = traverse
			code, stdout, stderr := execute(root, strings.Fields(line)...)
			if got := fmt.Sprint(code, "|", stdout, "|", stderr); !strings.HasPrefix(got, want) {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestAVariableOfTheProgramsOwn(t *testing.T) {
	t.Setenv("FLEET_OUTPUT", "jsonl")
	root := fleet()
	root.Annotations = map[string]string{outcapcobra.EnvAnnotation: "FLEET_OUTPUT"}
	if _, stdout, _ := execute(root, "stop", "a", "--reason=b"); !json.Valid([]byte(stdout)) {
		t.Error(stdout)
	}
}

func helpOf(t *testing.T, words ...string) (spec outcap.CommandSpec, flags map[string]outcap.Parameter) {
	_, stdout, stderr := execute(fleet(), append(words, "--help-json")...)
	if err := json.Unmarshal([]byte(stdout), &spec); err != nil {
		t.Fatal(err, stdout, stderr)
	}
	flags = map[string]outcap.Parameter{}
	for _, flag := range spec.Flags {
		flags[flag.Name] = flag
	}
	return spec, flags
}

func TestHelpJSONNeedsNoArguments(t *testing.T) {
	stop, flags := helpOf(t, "stop")
	_, saveFlags := helpOf(t, "save")
	root, _ := helpOf(t)
	for _, pair := range [][2]any{
		{stop.Examples, []string{"fleet stop a"}},
		{stop.Arguments, []outcap.Parameter{
			{Name: "name", Type: "string", Required: true}, {Name: "others", Type: "string", Variadic: true},
		}},
		{flags["port"], outcap.Parameter{Name: "port", Type: "integer", Description: "Ports", Default: "80", Repeatable: true}},
		{flags["region"].Description, "The place"},
		{flags["reason"].Required, true},
		{flags["output"].Default, "table"},
		{flags["token"].Name + flags["local"].Name, ""},
		{saveFlags["output"].Description + saveFlags["output-format"].Default, "The filetable"},
		{root.Subcommands[len(root.Subcommands)-1].Name, "stop"},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %#v, want %#v", pair[0], pair[1])
		}
	}
	if _, stdout, _ := execute(fleet(), "stop", "--help"); !strings.Contains(stdout, "Usage:") {
		t.Error(stdout)
	}
}

func TestAToolCallBecomesWordsThatCobraReadsBack(t *testing.T) {
	root := fleet()
	outcapcobra.AddFlags(root)
	help, err := outcapcobra.Describe(root)
	if err != nil {
		t.Fatal(err)
	}
	defer help.Close()
	if tools, _ := help.Tools(); strings.Contains(string(tools), `"local"`) {
		t.Errorf("a subcommand cannot take its parent's local flag: %s", tools)
	}
	words, err := help.Argv("stop", map[string]any{
		"name": "--all", "reason": "-x y", "wait": false, "region": "us", "output": "jsonl",
	})
	if _, stdout, stderr := execute(root, words...); stdout != `{"name":"--all","reason":"-x y","wait":false}`+"\n" {
		t.Error(err, words, stdout, stderr)
	}
}
