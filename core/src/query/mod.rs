//! Runs jq on a stored output.
mod jq;
