//! Mistakes in how outcap was called.

codes! {
    "UNKNOWN_OPTION" unknown_option(option, nearest) {
        message: "Unknown option '{option}'",
        guidance: "The nearest option of this call is '{nearest}'",
    }
    "INVALID_OPTION" invalid_option(option, expected) {
        message: "Option '{option}' must be {expected}",
        guidance: "Correct the value, or leave the option out",
    }
    "INVALID_ARGUMENT" invalid_argument(argument, expected) {
        message: "Argument '{argument}' must be {expected}",
        guidance: "Correct the argument and call again",
    }
    "INPUT_UNREADABLE" input_unreadable(path, reason) {
        message: "Cannot read '{path}': {reason}",
        guidance: "Check that the file exists and that you may read it",
    }
    "STDOUT_UNWRITABLE" stdout_unwritable(reason) {
        message: "Cannot write to stdout: {reason}",
        guidance: "Check the file or device that stdout leads to",
    }
    "VERSION_MISMATCH" version_mismatch(wanted, found) {
        message: "The program was built for outcap {wanted}, but its library is {found}",
        guidance: "Run `make install` in a clone of that version, or build the program again",
    }
    "INTERNAL_ERROR" internal_error(reason) {
        message: "outcap failed inside: {reason}",
        guidance: "This is a fault in outcap; please report it with the input that caused it",
    }
}
