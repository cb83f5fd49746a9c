//! Failures of records and queries.

codes! {}
