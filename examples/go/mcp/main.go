// Mcp is a stdio server on the official SDK. Its large results become digests, and it has the tools
// that read the rest.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"outcap"
	"outcap/opt"
)

type request struct {
	Count int `json:"count" jsonschema:"How many orders to list"`
}

type order struct {
	ID       int64  `json:"id"`
	Customer string `json:"customer"`
}

func main() {
	// From here on a stray print goes to stderr, and cannot corrupt the protocol.
	stdout, err := outcap.ProtectStdout()
	check(err)
	capture, err := outcap.NewCapture(opt.SuppressConsole(true))
	check(err)
	requests := capture.Section("REQUESTS").Describe("What clients asked for")
	tools, err := outcap.NewTools(capture, opt.RecordTools("list_orders"))
	check(err)

	server := mcp.NewServer(&mcp.Implementation{Name: "orders", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "list_orders", Description: "List the latest orders"},
		func(_ context.Context, _ *mcp.CallToolRequest, in request) (*mcp.CallToolResult, any, error) {
			fmt.Println("listing orders")
			requests.Info(fmt.Sprintf("Listed %d orders", in.Count))
			orders := []order{}
			for n := range int64(min(in.Count, 1_000_000)) {
				orders = append(orders, order{1<<60 + n, fmt.Sprint("customer ", n)})
			}
			text, err := json.Marshal(orders)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, err
		})
	server.AddReceivingMiddleware(bound(tools))
	check(server.Run(context.Background(), &mcp.IOTransport{Reader: os.Stdin, Writer: stdout}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
