//! Failures to run a command, or to capture what code prints.

codes! {
    "COMMAND_NOT_FOUND" command_not_found(program) {
        message: "Command '{program}' not found",
        guidance: "Check its spelling and PATH, or give the path to the program",
    }
    "COMMAND_NOT_FOUND" command_is_shell_text(program) {
        message: "Command '{program}' not found",
        guidance: "Give the program and each argument separately; for shell syntax, run sh -c",
        recovery: "outcap run -- sh -c {program}",
    }
    "COMMAND_NOT_EXECUTABLE" command_not_executable(program, reason) {
        message: "Cannot execute '{program}': {reason}",
        guidance: "Check the file's permissions and, for a script, its #! line",
    }
    "CWD_UNUSABLE" cwd_unusable(cwd, reason) {
        message: "Cannot run in '{cwd}': {reason}",
        guidance: "Give a folder that exists and that you may enter",
    }
    "RUN_FAILED" run_failed(reason) {
        message: "Cannot run the command: {reason}",
        guidance: "Check the limits on processes, open files and the length of arguments",
    }
    "CAPTURE_OVERLAP" capture_overlap() {
        message: "A descriptor-level capture is running, and this one is not nested inside it",
        guidance: "Descriptors are shared by the whole process: wait for the other capture to end, or capture without the fd option",
    }
    "CAPTURE_RUNNING" capture_running() {
        message: "The capture has not ended",
        guidance: "Read its output after it ends",
    }
    "CAPTURE_FAILED" capture_failed(reason) {
        message: "Cannot capture the output: {reason}",
        guidance: "Check the limits on open files and threads, and the system's temp folder",
    }
    "HOST_FORKED" host_forked() {
        message: "This call was started before the process forked",
        guidance: "Let the parent finish it, and start a new one in this process",
    }
}
