//! Turns a program's bytes into the text that a person would have seen.
