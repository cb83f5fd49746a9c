//! A folder of outputs, read by id.
