package main

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"outcap"
)

// bound is middleware for any server: it adds the retrieval tools, and bounds every tool's result.
func bound(tools *outcap.Tools) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
			call, isCall := request.(*mcp.CallToolRequest)
			if !isCall {
				if result, err = next(ctx, method, request); err != nil || method != "tools/list" {
					return result, err
				}
				text, err := tools.List(result)
				if err != nil {
					return nil, err
				}
				list := new(mcp.ListToolsResult)
				return list, json.Unmarshal(text, list)
			}

			text, err := tools.Serve(call.Params.Name, call.Params.Arguments, func(arguments json.RawMessage) (any, error) {
				call.Params.Arguments = arguments
				result, err = next(ctx, method, call)
				return result, err
			})
			if text == nil {
				return result, err
			}
			return callResult(text)
		}
	}
}

func callResult(text []byte) (*mcp.CallToolResult, error) {
	result := new(mcp.CallToolResult)
	if err := json.Unmarshal(text, result); err != nil || result.StructuredContent == nil {
		return result, err
	}
	// The SDK has read numbers as float64, which rounds a 64-bit id.
	var exact struct{ StructuredContent json.RawMessage }
	err := json.Unmarshal(text, &exact)
	result.StructuredContent = exact.StructuredContent
	return result, err
}
