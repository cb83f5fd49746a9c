//! Failures of replies and the store.

codes! {}
