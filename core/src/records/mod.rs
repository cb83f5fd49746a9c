//! Splits JSON into records and describes them.
