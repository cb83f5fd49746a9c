//! Failures of formatters, catalogues and help.

codes! {
    "INVALID_OUTPUT_FORMAT" invalid_output_format(format, formats) {
        message: "Unknown output format '{format}'",
        guidance: "Use one of: {formats}",
    }
    "INVALID_OUTPUT_FORMAT" invalid_format_variable(format, variable, formats) {
        message: "Unknown output format '{format}' in {variable}",
        guidance: "Set the variable to one of: {formats}",
        recovery: "unset {variable}",
    }
    "INVALID_TABLE" row_width(row, cells, columns) {
        message: "Row {row} has the wrong number of cells: {cells} instead of {columns}",
        guidance: "Give each row one cell for each header; rows count from 1",
    }
    "INVALID_TABLE" row_not_a_list(row) {
        message: "Row {row} is not a list of cells",
        guidance: "Give each row as a list, or pass a list of objects to format",
    }
    "INVALID_TABLE" repeated_header(header) {
        message: "More than one column is named '{header}'",
        guidance: "In this format headers become keys, so give each column its own name",
    }
    "TABLE_TOO_LARGE" table_too_large(rows, columns) {
        message: "A table of {rows} rows and {columns} columns would be almost all empty space",
        guidance: "Choose fewer columns with the option 'columns', or use json, jsonl or yaml",
    }
    "INVALID_ERROR" invalid_error_code(code, limit) {
        message: "'{code}' is not a valid error code",
        guidance: "Use upper snake case, such as SERVER_NOT_FOUND, and at most {limit} characters",
    }
    "INVALID_ERROR" empty_error_message(code) {
        message: "The message of error {code} is empty",
        guidance: "Say in the message what went wrong",
    }
    "INVALID_ERROR" malformed_error(reason) {
        message: "This is not a structured error: {reason}",
        guidance: "Give a code and a message, and optionally guidance, a recovery command, a context and a request id",
    }
    "INVALID_CATALOGUE" invalid_catalogue(code, reason) {
        message: "The catalogue's entry for {code} is not valid: {reason}",
        guidance: "Give each code a message, and optionally guidance and a recovery command",
    }
    "INVALID_CATALOGUE" unquotable_value(code, name) {
        message: "The recovery command of {code} puts '{name}' where it cannot be quoted",
        guidance: "Move the value ahead of any substitution, comment, here-document or stray backslash",
    }
    "UNKNOWN_ERROR_CODE" unknown_error_code(code, nearest) {
        message: "The catalogue has no code '{code}'",
        guidance: "Register the code; the nearest one is '{nearest}'",
    }
    "MISSING_TEMPLATE_VALUE" missing_template_value(code, name) {
        message: "Error {code} needs a value for '{name}'",
        guidance: "Add '{name}' to the context",
    }
    "INVALID_COMMAND_LINE" invalid_command_line(reason, advice) {
        message: "{reason}",
        guidance: "{advice}",
        recovery: "outcap --help",
    }
    "INVALID_COMMAND_LINE" invalid_subcommand_line(reason, advice, command) {
        message: "{reason}",
        guidance: "{advice}",
        recovery: "outcap {command} --help",
    }
    "INVALID_HELP" invalid_help(reason) {
        message: "The description of the command is not valid: {reason}",
        guidance: "Correct the command's definition, or what it prints for --help-json",
    }
    "UNKNOWN_TOOL" unknown_command_tool(tool, nearest) {
        message: "Unknown tool '{tool}'",
        guidance: "The nearest tool is '{nearest}'",
    }
}
