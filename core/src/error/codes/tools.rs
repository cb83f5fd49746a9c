//! Failures of MCP tools, the proxy and the HTTP API.

codes! {
    "INVALID_CONFIG" invalid_config(path, reason) {
        message: "The configuration in '{path}' is not valid: {reason}",
        guidance: "Correct the file; docs/mcp.md describes it",
    }
    "TOOL_FAILED" tool_failed(reason) {
        message: "{reason}",
        guidance: "The tool's output says more",
    }
    "SERVER_EXITED" server_exited(program, ending) {
        message: "The MCP server '{program}' {ending}",
        guidance: "Check its log, then restart the connection",
    }
    "UNSUPPORTED_SERVER" unsupported_server(part) {
        message: "wrap cannot hook this server: it finds no {part}",
        guidance: "Pass a server of an official MCP SDK (TypeScript 1.x or 2.x, Python 2.x) or of FastMCP 4. For any other, put `outcap-mcp --` in front of it",
    }
    "MESSAGE_TOO_LARGE" message_too_large(max_bytes) {
        message: "A message of more than {max_bytes} bytes was dropped",
        guidance: "Ask for less at a time",
    }
    "UNAUTHORIZED" unauthorized() {
        message: "The request has no valid bearer token",
        guidance: "Send the header 'Authorization: Bearer TOKEN' with the server's token",
    }
    "FORBIDDEN" forbidden(header, value) {
        message: "Requests with the {header} '{value}' are not allowed",
        guidance: "Use localhost, or add the name to the server's allowed hosts",
    }
    "NOT_FOUND" no_route(path) {
        message: "Nothing is served at '{path}'",
        guidance: "Use GET /api/tools or POST /api/tools/execute",
    }
    "INVALID_SESSION" no_session() {
        message: "The request has no Mcp-Session-Id header",
        guidance: "Send an initialize request first, and repeat the header of its response",
    }
    "NOT_FOUND" session_ended() {
        message: "The session has ended",
        guidance: "Start a new one with an initialize request",
    }
    "METHOD_NOT_ALLOWED" method_not_allowed(method, allowed) {
        message: "This path does not take {method}",
        guidance: "Use {allowed}",
    }
    "UNSUPPORTED_MEDIA_TYPE" body_not_json() {
        message: "The body must be JSON",
        guidance: "Send the header 'Content-Type: application/json'",
    }
    "BODY_TOO_LARGE" body_too_large(max_bytes) {
        message: "The body takes more than {max_bytes} bytes",
        guidance: "Send less, or pass a path in place of the data",
    }
}
