//! Runs jq on a stored output.
