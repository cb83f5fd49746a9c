//! Failures of formatters, catalogues and help.

codes! {}
