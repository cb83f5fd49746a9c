//! Records: splits JSON text into them, and describes them in one pass.

mod alarm;
mod digest;
mod document;
mod line;
mod nesting;
mod outline;
mod paths;
mod profile;
mod range;
mod rare;
mod report;
mod sample;
mod sketch;
mod splitter;
mod stats;
mod values;

pub use document::Document;
pub use profile::Profile;
pub use report::Fields;
pub use splitter::{Layout, RecordSink, Splitter};
