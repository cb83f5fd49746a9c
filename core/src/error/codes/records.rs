//! Failures of JSON, records and queries.

codes! {
    "INVALID_JSON" invalid_json(reason, line, column) {
        message: "Invalid JSON at line {line}, column {column}: {reason}",
        guidance: "Correct the JSON, or pass it as text",
    }
    "INVALID_JSON" invalid_record(reason, line, fault_line, column) {
        message: "Invalid record starting at line {line}: {reason} (line {fault_line}, column {column})",
        guidance: "Correct the record; none is ever skipped",
    }
    "NESTING_TOO_DEEP" json_too_deep(limit, line, column) {
        message: "JSON nests more than {limit} deep at line {line}, column {column}",
        guidance: "Flatten the value, or pass it as text",
    }
    "RECORD_TOO_LARGE" record_too_large(limit_bytes, line) {
        message: "The value at line {line} takes more than {limit_bytes} bytes",
        guidance: "Split it into smaller records, or pass it as text",
    }
    "INVALID_OPTION" option_needs_records(option) {
        message: "Option '{option}' counts records, and this is one JSON document",
        guidance: "Add a jq_filter that gives records, such as .items[]",
    }
    "INVALID_OPTION" option_needs_json(option, reason) {
        message: "Option '{option}' needs JSON, and this is text: {reason}",
        guidance: "Leave the option out; query runs a filter on the lines of a stored text",
    }
    "OUTPUT_PARTIAL" query_on_partial(id) {
        message: "Output '{id}' is partial, so a query on it would be wrong",
        guidance: "Use grep or read, or produce it again with a larger max_file_bytes",
    }
    "INVALID_ARGUMENT" async_input(call) {
        message: "The data is asynchronous, and fit cannot wait for it",
        guidance: "Await it first, or use {call}",
    }
    "WRITER_CLOSED" writer_closed() {
        message: "The writer has been finished or closed",
        guidance: "Start another writer",
    }
    "INVALID_FILTER" invalid_filter(reason, line, column, near) {
        message: "The filter is wrong at line {line}, column {column}, near `{near}`: {reason}",
        guidance: "Correct the jq filter",
    }
    "INVALID_FILTER" quoted_filter(filter) {
        message: "The filter is wrapped in stray quotes",
        guidance: "Pass it without them: {filter}",
    }
    "FILTER_FAILED" filter_failed(reason, input) {
        message: "The filter failed: {reason}",
        guidance: "Its input is {input}",
    }
    "FILTER_FAILED" filter_halted() {
        message: "The filter called halt",
        guidance: "Use limit(n; f) or first(f) to stop early, and error to fail",
    }
    "FILTER_TIMEOUT" filter_timeout(timeout_ms) {
        message: "The filter did not finish in {timeout_ms} ms",
        guidance: "Look for a loop that never ends, or raise timeout_ms (beside a jq_filter, filter_timeout_ms)",
    }
    "FILTER_TOO_COSTLY" filter_too_costly(resource) {
        message: "The filter ran out of {resource}",
        guidance: "Look for recursion that never ends, or work record by record with .[] | f",
    }
    "FILTER_UNAVAILABLE" filter_unavailable(command, reason) {
        message: "Filters run in the outcap command, and '{command}' did not work: {reason}",
        guidance: "Install the outcap command of the same version as this library, on PATH",
    }
    "CANCELLED" filter_cancelled() {
        message: "The filter was cancelled",
        guidance: "Call again if its result is still wanted",
    }
}
