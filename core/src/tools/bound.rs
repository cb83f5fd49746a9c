//! Bounds the result of another server's tool.

use std::borrow::Cow;

use super::Tools;
use super::compose::{self, BLOCK_BYTES, FRAME_BYTES, MIN_CAP, block};
use super::node::{Node, Shape, array, quoted};
use super::repeats::repeats;
use crate::error::Result;
use crate::fit::{FitOptions, Input, fit};
use crate::json::escaped_len;
use crate::text::Masker;

const BLOCK: Shape = Shape::Object(&[("resource", Shape::FLAT)]);
const RESULT: Shape =
    Shape::Object(&[("content", Shape::List(&BLOCK)), ("structuredContent", Shape::FLAT)]);

/// Stands for a text that a host passes beside a result, to [`Tools::bound_apart`].
pub const STAND_IN: &str = "\0outcap: the text apart";

/// The size of the largest result that passes under `options`.
pub(super) fn limit(options: &FitOptions) -> Result<usize> {
    Ok(options.inline_limit()?.unwrap_or(0).try_into().unwrap_or(usize::MAX))
}

impl Tools {
    /// Whether a result of `tool` that takes `bytes` as JSON is sure to pass as it is, given no
    /// prints and no record options. It saves a host the trip to [`bound`](Self::bound).
    pub fn passes(&self, tool: &str, bytes: usize) -> bool {
        let limit = self.options.thresholds.get(tool).map_or(self.limit as u64, |&own| own);
        self.options.fit.clean.secrets.is_empty()
            && (bytes as u64 <= limit || self.options.is_exempt(tool))
    }

    /// What to send in place of `result`, which `tool` gave for `arguments`, or `None` to send it
    /// as it is. `prints` is what the tool printed, in the Streams form.
    ///
    /// Text and `structuredContent` count together against the threshold. Past it they become a
    /// digest in `content`. Images, audio, binary resources, links, `_meta` and `isError` stay.
    pub fn bound(
        &self,
        tool: &str,
        arguments: &str,
        result: &str,
        prints: &str,
    ) -> Result<Option<String>> {
        let options = self.fit_options(tool);
        let mut secrets = Masker::new(&options.clean.secrets);
        let (masked, prints) = (secrets.mask_json(result), &*secrets.mask(prints));
        let node = Node::parse(&masked, RESULT)?;
        let bounded = Output::new(&node).map(|output| match self.asked(tool, arguments)? {
            Some(asked) if node.get("isError").is_none_or(|it| it.text != "true") => {
                Ok(Some(output.selected(&asked, prints)))
            }
            _ if self.options.is_exempt(tool) => output.with_prints(prints, &self.fit_options("")),
            _ => output.bounded(prints, &options),
        });
        let bounded = bounded.transpose()?.flatten();
        Ok(bounded.or_else(|| matches!(masked, Cow::Owned(_)).then(|| masked.to_string())))
    }

    /// [`bound`](Self::bound) for a result that holds [`STAND_IN`] wherever it held `text`. That
    /// saves a host from writing a long text as JSON, only for it to be read again.
    pub fn bound_apart(
        &self,
        tool: &str,
        arguments: &str,
        result: &str,
        prints: &str,
        text: &str,
    ) -> Result<Option<String>> {
        let (options, stand_in, node) =
            (self.fit_options(tool), quoted(STAND_IN), Node::parse(result, RESULT)?);
        let is_sure_to_be_stored = text.len() > limit(&options)?
            && options.clean.secrets.is_empty()
            && !self.options.is_exempt(tool)
            && !self.options.takes_record_options(tool);
        let is_all_there_is = |output: &Output| {
            matches!(output.texts[..], [only] if only.text == stand_in)
                && (output.structured.is_none() || output.is_repeated())
        };
        match Output::new(&node).filter(|output| is_sure_to_be_stored && is_all_there_is(output)) {
            Some(output) => Output { apart: Some(text), ..output }.bounded(prints, &options),
            None => self.bound(tool, arguments, &result.replace(&stand_in, &quoted(text)), prints),
        }
    }
}

/// The parts of a result that a model reads as text.
struct Output<'a> {
    result: &'a Node<'a>,
    blocks: &'a [Node<'a>],
    /// The string of each text block.
    texts: Vec<&'a Node<'a>>,
    /// Each embedded resource that is text.
    resources: Vec<&'a Node<'a>>,
    structured: Option<&'a Node<'a>>,
    /// What the only text block stands for.
    apart: Option<&'a str>,
}

/// Something that is either shown whole or stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Texts,
    Resources,
    Structured,
    Prints,
}

impl<'a> Output<'a> {
    fn new(result: &'a Node<'a>) -> Option<Self> {
        // A request for input, or a task's handle, is not output.
        if result.string_at("resultType").is_some_and(|kind| kind != "complete") {
            return None;
        }
        let (content, structured) = (result.get("content"), result.get("structuredContent"));
        let blocks = content.map_or(&[][..], |content| &content.children);
        let of = |part| blocks.iter().filter(move |block| part_of(block) == Some(part));
        let texts = of(Part::Texts).filter_map(|block| block.get("text")).collect();
        let resources = of(Part::Resources).filter_map(|block| block.get("resource")).collect();
        content.or(structured).map(|_| Self {
            result,
            blocks,
            texts,
            resources,
            structured,
            apart: None,
        })
    }

    fn is_repeated(&self) -> bool {
        let both = self.structured.zip(self.result.get("content"));
        both.is_some_and(|(structured, content)| repeats(structured, content, &self.texts))
    }

    /// What `part` takes in the result.
    fn size(&self, part: Part, prints: &str) -> usize {
        match part {
            Part::Structured => self.structured.map_or(0, |node| node.text.len()),
            Part::Texts if self.apart.is_some() => self.apart.map_or(0, str::len) + BLOCK_BYTES,
            Part::Prints if prints.is_empty() => 0,
            Part::Prints => escaped_len(prints) + BLOCK_BYTES,
            _ => {
                let own = self.blocks.iter().filter(|block| part_of(block) == Some(part));
                own.map(|block| block.text.len()).sum()
            }
        }
    }

    /// What the result takes besides its blocks and `structuredContent`.
    fn frame(&self) -> usize {
        FRAME_BYTES + self.result.get("_meta").map_or(0, |meta| meta.text.len())
    }

    /// Whether `parts` are small enough to show whole.
    fn is_small(&self, parts: &[Part], prints: &str, options: &FitOptions) -> Result<bool> {
        let size: usize = parts.iter().map(|&part| self.size(part, prints)).sum();
        let cap = options.reply.max_output_bytes.unwrap_or(u64::MAX);
        // One block's own keys are not data, so a text of just the threshold's size passes.
        Ok(size.saturating_sub(BLOCK_BYTES) <= limit(options)?
            && (size + self.frame()) as u64 <= cap)
    }

    fn bounded(&self, prints: &str, options: &FitOptions) -> Result<Option<String>> {
        let mut parts = vec![Part::Texts, Part::Resources, Part::Structured, Part::Prints];
        if self.is_small(&parts, prints, options)?
            || options.reply.max_output_bytes.is_none() && self.is_small(&parts, "", options)?
        {
            return self.with_prints(prints, options);
        }
        if self.is_repeated() {
            parts.retain(|&part| part != Part::Structured);
        }
        parts.retain(|&part| self.size(part, prints) > 0);
        let stored = match self.is_small(&parts, prints, options)? {
            true => Vec::new(),
            false => self.store(&parts, prints, options)?,
        };

        let digest = |part| stored.iter().find(|it| it.0 == part).map(|it| block(&it.1));
        let (mut blocks, mut seen) = (Vec::new(), Vec::new());
        for own in self.blocks {
            match part_of(own).filter(|&part| stored.iter().any(|it| it.0 == part)) {
                None => blocks.push(own.text.to_owned()),
                Some(part) if seen.contains(&part) => {}
                Some(part) => {
                    seen.push(part);
                    blocks.extend(digest(part));
                }
            }
        }
        // Some clients show only `structuredContent`, so what is left of it moves to `content`.
        for part in [Part::Structured, Part::Prints].into_iter().filter(|it| parts.contains(it)) {
            blocks.push(digest(part).unwrap_or_else(|| block(&self.text(part, prints).1)));
        }
        Ok(Some(
            self.result.with(&[("content", Some(&array(&blocks))), ("structuredContent", None)]),
        ))
    }

    /// Stores the largest of `parts` and any other that takes more than its share of a reply.
    fn store(
        &self,
        parts: &[Part],
        prints: &str,
        options: &FitOptions,
    ) -> Result<Vec<(Part, String)>> {
        let mut sized: Vec<_> = parts.iter().map(|&part| (self.size(part, prints), part)).collect();
        sized.sort_by_key(|it| it.0);
        let (mut room, mut stored) =
            (options.file_reply_cap().saturating_sub(self.frame()), Vec::new());
        for (done, &(size, part)) in sized.iter().enumerate() {
            let (left, (heading, text)) = (sized.len() - done, self.text(part, prints));
            let shown =
                if part == Part::Structured { escaped_len(&text) + BLOCK_BYTES } else { size };
            let used = if left > 1 && shown <= (room / left).min(limit(options)?) {
                shown
            } else {
                let share = (room / left).saturating_sub(escaped_len(&heading) + BLOCK_BYTES);
                let digest = heading + &compose::digest(&text, options, share);
                let used = escaped_len(&digest) + BLOCK_BYTES;
                stored.push((part, digest));
                used
            };
            room = room.saturating_sub(used);
        }
        Ok(stored)
    }

    /// The heading of a part's digest, and its text.
    fn text<'t>(&self, part: Part, prints: &'t str) -> (String, Cow<'t, str>)
    where
        'a: 't,
    {
        let uri = |resource: &Node<'a>| resource.string_at("uri").unwrap_or_default();
        let text = |resource: &Node<'a>| resource.string_at("text").unwrap_or_default();
        match (part, &self.texts[..], &self.resources[..]) {
            (Part::Texts, [only], _) => (
                String::new(),
                self.apart.map(Cow::from).or_else(|| only.string()).unwrap_or_default(),
            ),
            (Part::Texts, all, _) => {
                let all: Vec<_> = all.iter().filter_map(|text| text.string()).collect();
                (String::new(), all.join("\n").into())
            }
            (Part::Resources, _, [only]) => (format!("Resource {:.200}: ", uri(only)), text(only)),
            (Part::Resources, _, all) => {
                let each = all.iter().map(|it| format!("==> {} <==\n{}\n", uri(it), text(it)));
                (format!("{} resources: ", all.len()), each.collect())
            }
            (Part::Structured, ..) => {
                ("Structured content: ".into(), self.structured.map_or("", |node| node.text).into())
            }
            (Part::Prints, ..) => ("Printed: ".into(), prints.into()),
        }
    }

    /// The result whole, with the prints after it.
    fn with_prints(&self, prints: &str, options: &FitOptions) -> Result<Option<String>> {
        if prints.is_empty() {
            return Ok(None);
        }
        let all = [Part::Texts, Part::Resources, Part::Structured, Part::Prints];
        let last = match prints.len() < MIN_CAP || self.is_small(&all, prints, options)? {
            true => block(prints),
            false => block(&self.store(&[Part::Prints], prints, options)?[0].1),
        };
        let blocks: Vec<_> = self.blocks.iter().map(|it| it.text).chain([&*last]).collect();
        Ok(Some(self.result.with(&[("content", Some(&array(&blocks)))])))
    }

    /// The records that the call's own options select.
    fn selected(&self, options: &FitOptions, prints: &str) -> String {
        let list = self.structured.and_then(|node| match &node.children[..] {
            [only] if only.text.starts_with('[') => Some(only.text),
            _ => None,
        });
        let text = self.text(Part::Texts, "").1;
        let text = Some(&*text)
            .filter(|text| text.trim_start().starts_with(['{', '[']) || self.structured.is_none());
        let json = list.or(text).or(self.structured.map(|node| node.text)).unwrap_or_default();

        let mut options = options.clone();
        let unasked = FitOptions { select: Default::default(), ..options.clone() };
        let printed = (!prints.is_empty()).then(|| match escaped_len(prints) < MIN_CAP / 4 {
            true => block(prints),
            false => block(&compose::digest(prints, &unasked, MIN_CAP / 4)),
        });
        if let Some((cap, printed)) = options.reply.max_output_bytes.as_mut().zip(printed.as_ref())
        {
            *cap = cap.saturating_sub(printed.len() as u64).max(MIN_CAP as u64);
        }
        let select = |options: &FitOptions| fit(Input::Text, json.as_bytes(), options);
        let (answer, failed) = match compose::fitted(&options, select) {
            Ok(text) => (text, None),
            Err(error) if error.code == "OUTPUT_TOO_LARGE" => {
                (compose::error_text(&error), Some("true"))
            }
            // The tool has run, so its output is kept for another try.
            Err(error) => {
                let kept = compose::digest(json, &unasked, MIN_CAP / 4);
                (compose::error_text(&error) + &kept, Some("true"))
            }
        };
        let others = self.blocks.iter().filter(|own| part_of(own) != Some(Part::Texts));
        let blocks: Vec<_> = [block(&answer)]
            .into_iter()
            .chain(others.map(|it| it.text.to_owned()))
            .chain(printed)
            .collect();
        let content = array(&blocks);
        let mut changes = vec![("content", Some(&*content)), ("structuredContent", None)];
        changes.extend(failed.map(|failed| ("isError", Some(failed))));
        self.result.with(&changes)
    }
}

/// The part that a content block belongs to, unless it always stays.
fn part_of(block: &Node) -> Option<Part> {
    let (part, text) = match &*block.string_at("type")? {
        "text" => (Part::Texts, block.get("text")),
        "resource" => (Part::Resources, block.at(&["resource", "text"])),
        _ => return None,
    };
    text?.is_string().then_some(part)
}
