// The Go driver.
package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"outcap"
	"outcap/opt"
)

type raw = json.RawMessage

type result interface {
	json.Marshaler
	fmt.Stringer
}

// must leaves a call with its error, which answer reports.
func must[T any](value T, err error) T {
	if err != nil {
		panic(outcap.AsError(err))
	}
	return value
}

func parse[T any](text string) (value T) {
	must(0, json.Unmarshal([]byte(text), &value))
	return value
}

func forms(reply result, err error) []string {
	return []string{string(must(must(reply, err).MarshalJSON())), reply.String()}
}

func one(text string, err error) []string { return []string{must(text, err)} }

func say(log *outcap.Log, method, label string, value any) {
	kinds := map[string]outcap.Kind{
		"success": outcap.KindSuccess, "info": outcap.KindInfo, "warn": outcap.KindWarning,
		"error": outcap.KindError, "debug": outcap.KindDebug, "raw": outcap.KindRaw,
	}
	text := func(say func(string)) { say(parse[string](string(value.(raw)))) }
	switch method {
	case "data":
		log.Data(label, value)
	case "key_value":
		log.KeyValue(label, value)
	case "list":
		log.List(value, options(label)...)
	case "table":
		log.Table(value, options(label)...)
	case "section":
		log.Block(label, value)
	case "header":
		text(log.Header)
	case "subheader":
		text(log.Subheader)
	case "detail":
		text(log.Detail)
	case "blank":
		log.Blank()
	default:
		log.Say(kinds[method], value)
	}
}

func call(name string, options []opt.Option, args []string) []string {
	ctx := context.Background()
	switch name {
	case "capture":
		capture := must(outcap.NewCapture(options...))
		log := &capture.Log
		for step := args[1:]; len(step) > 0; step = step[3:] {
			if step[0] == "command" {
				log = log.Command(step[1])
			} else {
				say(log, step[0], step[1], raw(step[2]))
			}
		}
		return one(capture.Render(args[0]))
	case "catalogue_error":
		catalogue := must(outcap.NewCatalogue(parse[map[string]outcap.Template](args[0])))
		made := catalogue.New(args[1], raw(args[2]))
		if made.Code != args[1] {
			panic(made)
		}
		return []string{string(must(made.MarshalJSON()))}
	case "help":
		help := must(outcap.NewHelp(raw(args[0])))
		argv := must(outcap.Format(must(help.Argv(args[1], raw(args[2]))), "json", opt.Pretty(false)))
		return []string{must(help.JSON()), string(must(help.Tools())), strings.TrimSpace(argv)}
	case "write":
		writer := must(outcap.NewRecordWriter(options...))
		for _, record := range args {
			must(0, writer.Write(raw(record)))
		}
		return forms(writer.Finish())
	case "format":
		return one(outcap.Format(raw(args[0]), args[1], options...))
	case "format_table":
		return one(outcap.FormatTable(parse[[]string](args[0]), raw(args[1]), args[2], options...))
	case "format_error":
		return one(outcap.FormatError(parse[*outcap.Error](args[0]), args[1], options...))
	case "clean":
		return one(outcap.Clean(args[0], options...))
	case "fit":
		return forms(outcap.Fit(args[0], options...))
	case "fit_json":
		return forms(outcap.Fit(raw(args[0]), options...))
	case "run":
		return forms(outcap.Run(ctx, args, options...))
	case "read":
		return forms(outcap.Read(args[0], options...))
	case "read_all":
		return one(outcap.ReadAll(args[0], options...))
	case "grep":
		return forms(outcap.Grep(args[0], args[1], options...))
	case "query":
		return forms(outcap.Query(ctx, args[0], args[1], options...))
	}
	panic(name)
}

func options(object string) (all []opt.Option) {
	for name, value := range parse[map[string]raw](object) {
		all = append(all, opt.Option{Name: name, Value: value})
	}
	return all
}

func answer(fields []string) (reply []string) {
	defer func() {
		if failure := recover(); failure != nil {
			reply = []string{"error", string(must(failure.(*outcap.Error).MarshalJSON()))}
		}
	}()
	return append([]string{"ok"}, call(fields[0], options(fields[1]), fields[2:])...)
}

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		var fields []string
		for _, field := range strings.Split(strings.TrimSuffix(lines.Text(), ","), ",") {
			fields = append(fields, string(must(hex.DecodeString(field))))
		}
		for _, field := range answer(fields) {
			fmt.Printf("%x,", field)
		}
		fmt.Println()
	}
}
