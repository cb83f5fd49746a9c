//! A stream of bytes into a capture.

use std::sync::Arc;

use outcap::capture::{Capture, Feed, Payload};
use outcap::text::CleanOptions;

use crate::boundary::{Out, enter, free, outcap_status, outcap_str, produce, required};
use crate::capture::outcap_capture;
use crate::event::{Heading, outcap_event};
use crate::results::outcap_error;

/// Cleans a stream of bytes as a terminal would, and says each of its lines in a capture.
pub struct outcap_writer {
    capture: Arc<Capture>,
    heading: Heading<String>,
    feed: Feed,
}

impl Drop for outcap_writer {
    fn drop(&mut self) {
        self.feed.finish(|line| self.heading.say(&self.capture, Payload::Text(line)));
    }
}

/// Makes a writer. Each line is said as the text of an event that is otherwise `like`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_writer_new(
    capture: Option<&outcap_capture>,
    like: outcap_event,
    out: Out<'_, outcap_writer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let capture = required("capture", capture)?.core.clone();
        // The capture sees a line at a time, and would miss a secret that spans two.
        let secrets = capture.lock().secrets().to_vec();
        let feed = Feed::new(&CleanOptions { secrets, ..CleanOptions::default() })?;
        Ok(outcap_writer { capture, heading: like.heading()?.into_owned(), feed })
    })
}

/// Takes any bytes, cut anywhere.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_writer_write(
    writer: Option<&mut outcap_writer>,
    bytes: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        let outcap_writer { capture, heading, feed } = required("writer", writer)?;
        feed.push(bytes.bytes("bytes")?, |line| heading.say(capture, Payload::Text(line)));
        Ok(())
    })
}

/// Says the last line, if it has no line ending, and frees the writer.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_writer_free(writer: Option<Box<outcap_writer>>) {
    free(writer);
}
