//! JSON.

use super::{Formatter, Part};
use crate::error::Result;
use crate::json::{Scanner, Writer};
use crate::render::FormatOptions;

pub(super) struct Json;

impl Formatter for Json {
    fn value(&self, json: &str, options: &FormatOptions) -> Result<String> {
        let (mut scanner, mut writer) = (Scanner::framed(json), Writer::new(options.pretty));
        let mut out = String::with_capacity(json.len() * 3 / 2);
        while let Some(event) = scanner.next_event()? {
            writer.write(&mut out, event);
        }
        Ok(out + "\n")
    }

    fn streams(&self) -> bool {
        true
    }

    fn part(&self, list: &str, part: Part, options: &FormatOptions) -> Result<String> {
        let end = if options.pretty { "\n]\n" } else { "]\n" };
        if list == "[]" && !part.first {
            return Ok(end.into());
        }
        let mut text = self.value(list, options)?;
        if !part.first {
            text.replace_range(..1, ",");
        }
        if !part.last {
            text.truncate(text.len() - end.len());
        }
        Ok(text)
    }
}
