//! Bounds the result of another server's tool.

mod repeats;
mod select;
mod shrink;

use std::borrow::Cow;

use super::Tools;
use super::compose::{BLOCK_BYTES, FRAME_BYTES};
use super::node::{Node, Shape, quoted};
use super::schema::{self, Place};
use crate::error::Result;
use crate::fit::FitOptions;
use crate::json::escaped_len;
use crate::text::Masker;
use repeats::repeats;

/// What a `structuredContent` of ours takes besides its text.
const MEMBER_BYTES: usize = r#","structuredContent":{"result":{"outcap":{"text":""}}}"#.len();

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
    /// digest in `content`, which `structuredContent` repeats if the tool has an `outputSchema`.
    /// Images, audio, binary resources, links, `_meta` and `isError` stay.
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
        let bounded = self.output(tool, &node).map(|output| match self.asked(tool, arguments)? {
            Some(asked) if !is_error(&node) => output.selected(&asked, prints).map(Some),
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
        match self
            .output(tool, &node)
            .filter(|output| is_sure_to_be_stored && is_all_there_is(output))
        {
            Some(output) => Output { apart: Some(text), ..output }.bounded(prints, &options),
            None => self.bound(tool, arguments, &result.replace(&stand_in, &quoted(text)), prints),
        }
    }

    fn output<'a>(&self, tool: &str, result: &'a Node<'a>) -> Option<Output<'a>> {
        // A request for input, or a task's handle, is not output.
        if result.string_at("resultType").is_some_and(|kind| kind != "complete") {
            return None;
        }
        let (content, structured) = (result.get("content"), result.get("structuredContent"));
        let blocks = content.map_or(&[][..], |content| &content.children);
        let of = |part| blocks.iter().filter(move |block| part_of(block) == Some(part));
        let texts = of(Part::Texts).filter_map(|block| block.get("text")).collect();
        let resources = of(Part::Resources).filter_map(|block| block.get("resource")).collect();
        content.or(structured).map(|_| Output {
            result,
            blocks,
            texts,
            resources,
            structured,
            apart: None,
            // No client demands `structuredContent` of a failure.
            place: self.listed().place(tool).filter(|_| structured.is_some() && !is_error(result)),
            extensible: structured.filter(|it| it.is_object() && !self.options.is_exempt(tool)),
        })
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
    /// Where the tool's schema admits a text of ours, if the result must keep `structuredContent`.
    place: Option<Place>,
    /// The `structuredContent`, if we may add our member to it.
    extensible: Option<&'a Node<'a>>,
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

    /// What the result takes besides its text.
    fn frame(&self) -> usize {
        let ours = if self.structured.is_some() { MEMBER_BYTES } else { 0 };
        FRAME_BYTES + ours + self.result.get("_meta").map_or(0, |meta| meta.text.len())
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

    /// The `structuredContent` that says `text` in place of the tool's, if a schema demands one.
    fn saying(&self, text: &str) -> Option<String> {
        let ours = joined(&Node::empty(), "text", text);
        Some(match self.place? {
            Place::Root => ours,
            Place::Result => format!(r#"{{"result":{ours}}}"#),
        })
    }

    /// In how many fields a text of ours stands.
    fn copies(&self) -> usize {
        1 + usize::from(self.place.is_some())
    }
}

fn is_error(result: &Node) -> bool {
    result.get("isError").is_some_and(|it| it.text == "true")
}

/// `object`, with our member, which holds `text` under `key`.
fn joined(object: &Node, key: &str, text: &str) -> String {
    object.with(&[(schema::KEY, Some(&format!(r#"{{"{key}":{}}}"#, quoted(text))))])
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
