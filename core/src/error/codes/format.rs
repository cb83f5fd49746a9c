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
}
