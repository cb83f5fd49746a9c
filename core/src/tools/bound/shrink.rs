//! Replaces the parts of a result that are too large, and adds the prints.

use super::{Output, Part, joined, limit, part_of};
use crate::error::Result;
use crate::fit::FitOptions;
use crate::json::escaped_len;
use crate::tools::compose::{self, BLOCK_BYTES, MIN_CAP, block};
use crate::tools::node::array;

/// A digest needs this much for its totals and its id.
const MIN_DIGEST_BYTES: usize = 256;

const ALL: [Part; 4] = [Part::Texts, Part::Resources, Part::Structured, Part::Prints];

impl Output<'_> {
    /// What to send in place of the result, if anything.
    pub fn bounded(&self, prints: &str, options: &FitOptions) -> Result<Option<String>> {
        // Without a cap, long prints are no reason to store a small result.
        let counted = if options.reply.max_output_bytes.is_some() { prints } else { "" };
        if self.is_small(self.whole_size(counted), options)? {
            return self.with_prints(prints, options);
        }
        let is_repeated = self.is_repeated();
        let mut parts = ALL.to_vec();
        parts.retain(|&it| self.size(it, prints) > 0 && !(is_repeated && it == Part::Structured));
        let size: usize = parts.iter().map(|&part| self.shown_size(part, prints)).sum();
        let stored = match self.is_small(size * self.copies(), options)? {
            true => Vec::new(),
            false => self.store(&parts, prints, options, self.copies())?,
        };
        Ok(Some(self.rebuilt(&parts, &stored, prints)))
    }

    /// The result whole, with the prints in each of its fields.
    pub fn with_prints(&self, prints: &str, options: &FitOptions) -> Result<Option<String>> {
        if prints.is_empty() {
            return Ok(None);
        }
        let copies = 1 + usize::from(self.extensible.is_some());
        let text =
            match prints.len() < MIN_CAP || self.is_small(self.whole_size(prints), options)? {
                true => prints.to_owned(),
                false => self.store(&[Part::Prints], prints, options, copies)?.remove(0).1,
            };
        let last = block(&text);
        let blocks: Vec<_> = self.blocks.iter().map(|it| it.text).chain([&*last]).collect();
        let content = array(&blocks);
        let structured = self.extensible.map(|own| joined(own, "prints", &text));
        let mut changes = vec![("content", Some(&*content))];
        changes.extend(structured.as_deref().map(|it| ("structuredContent", Some(it))));
        Ok(Some(self.result.with(&changes)))
    }

    /// What the result takes if nothing is stored.
    fn whole_size(&self, prints: &str) -> usize {
        let copy = self.extensible.map_or(0, |_| self.size(Part::Prints, prints));
        ALL.iter().map(|&part| self.size(part, prints)).sum::<usize>() + copy
    }

    /// What `part` takes as blocks of `content`.
    fn shown_size(&self, part: Part, prints: &str) -> usize {
        match self.structured.filter(|_| part == Part::Structured) {
            Some(structured) => escaped_len(structured.text) + BLOCK_BYTES,
            None => self.size(part, prints),
        }
    }

    fn is_small(&self, size: usize, options: &FitOptions) -> Result<bool> {
        let cap = options.reply.max_output_bytes.unwrap_or(u64::MAX);
        // One block's own keys are not data, so a text of just the threshold's size passes.
        Ok(size.saturating_sub(BLOCK_BYTES) <= limit(options)?
            && (size + self.frame()) as u64 <= cap)
    }

    /// Stores the largest of `parts`, and any other that takes more than its share of a reply that
    /// says everything `copies` times. It gives their digests.
    fn store(
        &self,
        parts: &[Part],
        prints: &str,
        options: &FitOptions,
        copies: usize,
    ) -> Result<Vec<(Part, String)>> {
        let mut room = options.file_reply_cap().saturating_sub(self.frame()) / copies;
        let mut sized: Vec<_> = parts.iter().map(|&it| (self.shown_size(it, prints), it)).collect();
        sized.sort_by_key(|it| it.0);
        let mut stored = Vec::new();
        for (done, &(size, part)) in sized.iter().enumerate() {
            let (left, (heading, text)) = (sized.len() - done, self.text(part, prints));
            let share = room / left;
            if left > 1 && size <= share.min(limit(options)?) {
                room -= size;
            } else if left > 1 && share < MIN_DIGEST_BYTES + heading.len() {
                // There is no room for a digest of each, so the rest share one file.
                let rest = sized[done..].iter().map(|it| self.text(it.1, prints));
                let all: String = rest.map(|(heading, text)| heading + &text + "\n").collect();
                stored
                    .push((part, compose::digest(&all, options, room.saturating_sub(BLOCK_BYTES))));
                stored.extend(sized[done + 1..].iter().map(|it| (it.1, String::new())));
                break;
            } else {
                let share = share.saturating_sub(escaped_len(&heading) + BLOCK_BYTES);
                let digest = heading + &compose::digest(&text, options, share);
                room = room.saturating_sub(escaped_len(&digest) + BLOCK_BYTES);
                stored.push((part, digest));
            }
        }
        Ok(stored)
    }

    /// The result with only `parts`, and a digest in place of each that was `stored`.
    fn rebuilt(&self, parts: &[Part], stored: &[(Part, String)], prints: &str) -> String {
        let digest = |part| stored.iter().find(|it| it.0 == part).map(|it| &*it.1);
        let (mut blocks, mut seen) = (Vec::new(), Vec::new());
        for own in self.blocks {
            match part_of(own).and_then(|part| Some((part, digest(part)?))) {
                None => blocks.push(own.text.to_owned()),
                Some((part, digest)) if seen.contains(&part) || digest.is_empty() => {}
                Some((part, digest)) => {
                    seen.push(part);
                    blocks.push(block(digest));
                }
            }
        }
        // A client shows its model either field, so each gets what only the other said.
        let said = |part| digest(part).map_or_else(|| self.text(part, prints).1, Into::into);
        let all_of = |is_wanted: &dyn Fn(Part) -> bool| -> Vec<_> {
            let wanted = parts.iter().copied().filter(|&part| is_wanted(part));
            wanted.map(said).filter(|text| !text.is_empty()).collect()
        };
        let moved = all_of(&|part| matches!(part, Part::Structured | Part::Prints));
        blocks.extend(moved.iter().map(|text| block(text)));
        let stays = parts.contains(&Part::Structured) && digest(Part::Structured).is_none();
        let structured = self.place.and_then(|_| match self.extensible.filter(|_| stays) {
            Some(own) => {
                Some(joined(own, "text", &all_of(&|it| it != Part::Structured).join("\n")))
            }
            None => self.saying(&all_of(&|_| true).join("\n")),
        });
        let content = array(&blocks);
        self.result
            .with(&[("content", Some(&content)), ("structuredContent", structured.as_deref())])
    }
}
