//! Records: splits JSON text into them, and describes them in one pass.

mod splitter;

pub use splitter::{Layout, RecordSink, Splitter};
