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
}
