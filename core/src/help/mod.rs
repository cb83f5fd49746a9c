//! Machine-readable help for a command line.
