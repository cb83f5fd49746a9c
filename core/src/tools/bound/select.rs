//! Applies the record options of a call to its result.

use super::{Output, Part, limit, part_of};
use crate::error::Result;
use crate::fit::{FitOptions, Input, fit};
use crate::json::escaped_len;
use crate::tools::compose::{self, BLOCK_BYTES, MIN_CAP, block};
use crate::tools::node::array;

/// What prints or resources may take beside the records, and the digest of records that could not
/// be selected.
const ASIDE_BYTES: usize = MIN_CAP / 4;

impl Output<'_> {
    /// The result with only the records that `options` select.
    pub fn selected(&self, options: &FitOptions, prints: &str) -> Result<String> {
        let list = self.structured.and_then(|node| match &node.children[..] {
            [only] if only.text.starts_with('[') => Some(only.text),
            _ => None,
        });
        let text = self.text(Part::Texts, "").1;
        let text = Some(&*text)
            .filter(|text| text.trim_start().starts_with(['{', '[']) || self.structured.is_none());
        let json = list.or(text).or(self.structured.map(|node| node.text)).unwrap_or_default();

        let unasked = FitOptions { select: Default::default(), ..options.clone() };
        let aside = |part| match self.text(part, prints) {
            (_, text) if self.size(part, prints) < ASIDE_BYTES => text.into_owned(),
            (heading, text) => heading + &compose::digest(&text, &unasked, ASIDE_BYTES),
        };
        let present =
            [Part::Resources, Part::Prints].into_iter().filter(|&it| self.size(it, prints) > 0);
        let asides: Vec<_> = present.map(aside).collect();
        let aside: usize = asides.iter().map(|text| escaped_len(text) + BLOCK_BYTES).sum();
        let room = (options.file_reply_cap().saturating_sub(self.frame()) / self.copies())
            .saturating_sub(aside);
        let mut shared = options.clone();
        let cap = &mut shared.reply.max_output_bytes;
        *cap = cap.map(|_| room.max(MIN_CAP) as u64);
        shared.reply.inline_threshold_bytes = Some((limit(options)? / self.copies()) as u64);

        let selection = fit(Input::Text, json.as_bytes(), &shared);
        let failed = selection.is_err();
        let answer = match selection.map(|reply| compose::text_within(reply, room)) {
            // Records went inline in the least room that `fit` can aim for, and we have less.
            Ok(text) if options.reply.max_output_bytes.is_some() && escaped_len(&text) > room => {
                compose::digest(&text, &unasked, room)
            }
            Ok(text) => text,
            Err(error) if error.code == "OUTPUT_TOO_LARGE" => compose::error_text(&error),
            // The tool has run, so its output is kept for another try.
            Err(error) => {
                compose::error_text(&error) + &compose::digest(json, &unasked, ASIDE_BYTES)
            }
        };

        let texts = Vec::from_iter([answer].into_iter().chain(asides));
        let others = self.blocks.iter().filter(|own| part_of(own).is_none());
        let blocks = texts.iter().map(|text| block(text)).chain(others.map(|it| it.text.into()));
        let content = array(&Vec::from_iter(blocks));
        let structured = self.saying(&texts.join("\n")).filter(|_| !failed);
        let mut changes =
            vec![("content", Some(&*content)), ("structuredContent", structured.as_deref())];
        changes.extend(failed.then_some(("isError", Some("true"))));
        Ok(self.result.with(&changes))
    }
}
