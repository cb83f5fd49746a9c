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
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch request := request.(type) {
			case *mcp.ListToolsRequest:
				return list(ctx, tools, next, request)
			case *mcp.CallToolRequest:
				return call(ctx, tools, next, request)
			}
			return next(ctx, method, request)
		}
	}
}

func list(
	ctx context.Context, tools *outcap.Tools, next mcp.MethodHandler, request *mcp.ListToolsRequest,
) (*mcp.ListToolsResult, error) {
	result, err := next(ctx, "tools/list", request)
	if err != nil {
		return nil, err
	}
	text, err := tools.List(result)
	if err != nil {
		return nil, err
	}
	page := new(mcp.ListToolsResult)
	return page, json.Unmarshal(text, page)
}

func call(
	ctx context.Context, tools *outcap.Tools, next mcp.MethodHandler, request *mcp.CallToolRequest,
) (result mcp.Result, err error) {
	// A client may call before it lists.
	for cursor := ""; !tools.IsListed(); {
		params := &mcp.ListToolsParams{Cursor: cursor}
		page, err := list(ctx, tools, next, &mcp.ListToolsRequest{Session: request.Session, Params: params})
		if err != nil {
			return nil, err
		}
		cursor = page.NextCursor
	}
	params := request.Params
	text, err := tools.Serve(ctx, params.Name, params.Arguments, func(arguments json.RawMessage) (any, error) {
		params.Arguments = arguments
		result, err = next(ctx, "tools/call", request)
		return result, err
	})
	if text == nil {
		return result, err
	}
	return callResult(text)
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
