//! JSON Lines: a line for each item of a list, or one line for any other value.

use super::Formatter;
use crate::error::Result;
use crate::json::{Event, Scanner, Writer};
use crate::render::FormatOptions;

pub(super) struct Jsonl;

impl Formatter for Jsonl {
    fn value(&self, json: &str, _: &FormatOptions) -> Result<String> {
        let (mut scanner, mut writer) = (Scanner::framed(json), Writer::new(false));
        let (mut out, mut line_depth) = (String::with_capacity(json.len()), 0);
        while let Some(event) = scanner.next_event()? {
            if event == Event::StartArray && scanner.depth() == 1 {
                line_depth = 1;
            } else if scanner.depth() >= line_depth {
                writer.write(&mut out, event);
                if scanner.depth() == line_depth {
                    out.push('\n');
                    writer = Writer::new(false);
                }
            }
        }
        Ok(out)
    }

    fn streams(&self) -> bool {
        true
    }
}
