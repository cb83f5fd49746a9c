package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMain(m *testing.M) {
	if os.Getenv("IS_SERVER") != "" {
		main()
		return
	}
	m.Run()
}

func TestAClientFindsOneOrderAmongMany(t *testing.T) {
	var stderr strings.Builder
	server := exec.Command(os.Args[0])
	server.Env, server.Stderr = append(os.Environ(), "IS_SERVER=1", "OUTCAP_DIR="+t.TempDir()), &stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	type arguments = map[string]any
	expect := func(tool string, given arguments, isError bool, piece string) string {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: given})
		if err != nil {
			t.Fatal(err)
		}
		whole, _ := json.Marshal(result)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != isError || len(whole) > 8192 || !strings.Contains(text, piece) {
			t.Fatalf("%s(%v) gave %s", tool, given, whole)
		}
		return text
	}

	// A client may call before it lists.
	expect("list_orders", arguments{"count": 9999, "jq_filter": "length * 2"}, false, "19998")
	expect("get_section_logs", nil, false, "- REQUESTS: What clients asked for")
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	const all = "list_orders read_output grep_output query_output cleanup_temp_files get_section_logs"
	if strings.Join(names, " ") != all {
		t.Error(names)
	}

	expect("list_orders", arguments{"count": 1}, false, `[{"id":1152921504606846976,"customer":"customer 0"}]`)
	expect("list_orders", arguments{"count": "many"}, true, "count")
	digest := expect("list_orders", arguments{"count": 50_000}, false, "50000 records")
	id := regexp.MustCompile(`query_output\(id=(\w+)`).FindStringSubmatch(digest)[1]
	filter := `.[] | select(.customer == "customer 49999")`
	expect("query_output", arguments{"id": id, "filter": filter}, false, `"id":1152921504606896975`)
	expect("grep_output", arguments{"id": id, "pattern": `customer 777"`}, false, "778:")
	expect("read_output", arguments{"id": id, "line": 3, "limit": 1}, false, "customer 2")
	expect("get_section_logs", arguments{"section": "REQUESTS"}, false, "Listed 50000 orders")
	expect("cleanup_temp_files", arguments{"max_age_days": 0}, false, "1")
	expect("read_output", arguments{"id": id}, true, "OUTPUT_EXPIRED")
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "nothing"}); err == nil {
		t.Error("an unknown tool is a protocol error")
	}
	if session.Close(); !strings.Contains(stderr.String(), "listing orders") {
		t.Errorf("the stray print is not in %q", stderr.String())
	}
}
