//! Formats values, tables and errors.
