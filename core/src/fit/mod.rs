//! Turns text, records or a capture into a reply of bounded size.
