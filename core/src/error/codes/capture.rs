//! Failures of a capture.

codes! {
    "UNKNOWN_COMMAND" unknown_command(name) {
        message: "The capture has no command '{name}'",
        guidance: "Check the name, and that the command has not been released",
    }
    "UNKNOWN_COMMAND" command_released() {
        message: "This command's output has been released",
        guidance: "Read a command before you release it",
    }
    "UNKNOWN_SECTION" unknown_section(title, sections) {
        message: "Section '{title}' not found. Available sections: {sections}",
        guidance: "Use one of the available titles, in the same letter case",
    }
    "UNKNOWN_SECTION" no_sections(title) {
        message: "Section '{title}' not found. There are no sections yet",
        guidance: "Ask again once the program has started a section",
    }
}
