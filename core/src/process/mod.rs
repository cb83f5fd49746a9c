//! Runs a command and fits its output.
