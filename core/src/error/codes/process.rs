//! Failures to run a command.

codes! {}
