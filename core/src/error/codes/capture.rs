//! Failures of a capture.

codes! {}
