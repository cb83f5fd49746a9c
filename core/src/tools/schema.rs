//! Widens a tool's `outputSchema`, so that it also admits what we put in `structuredContent`.

use super::node::{Node, Shape, quoted, splice};

/// Our member of `structuredContent`.
pub const KEY: &str = "outcap";

/// Any object that has our member. FastMCP's client drops the others unless they are allowed in so
/// many words.
const OURS: &str = r#"{"type":"object","properties":{"outcap":{"type":"object","description":"`text` stands for a large result; `prints` is what the tool printed"}},"required":["outcap"],"additionalProperties":true}"#;

/// Keywords that belong to the document, and so stay at its root.
const OF_THE_DOCUMENT: [&str; 4] = ["$schema", "$id", "$defs", "definitions"];

/// Keywords whose values are data, in which `$ref` means nothing.
const DATA: [&str; 4] = ["const", "default", "enum", "examples"];

/// Keywords whose keys are names that the author chose.
const NAMING: [&str; 6] =
    ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];

/// Where our member stands when it replaces a tool's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At the top.
    Root,
    /// Under `result`, where SDKs put a value that is not an object.
    Result,
}

/// A schema that admits what `schema` does, and any object that has our member.
pub fn widen(schema: &str) -> (String, Place) {
    let root = Node::parse(schema, Shape::Open).expect("it was read as part of a list");
    // FastMCP's client looks for the value's type at this very path.
    let is_wrapper =
        root.get("x-fastmcp-wrap-result").is_some() && root.get("additionalProperties").is_none();
    if is_wrapper && root.at(&["properties", "result"]).is_some() {
        let moved = with_refs_moved(&root, "/properties/result");
        let root = Node::parse(&moved, Shape::Open).expect("only strings have changed");
        let value = root.at(&["properties", "result"]).expect("it was there");
        let either = format!(r#"{{"anyOf":[{},{OURS}]}}"#, value.text);
        return (splice(&moved, vec![(value, &either)]), Place::Result);
    }

    let moved = with_refs_moved(&root, "");
    let root = Node::parse(&moved, Shape::FLAT).expect("only strings have changed");
    let own = root.with(&OF_THE_DOCUMENT.map(|key| (key, None)));
    let mut members = OF_THE_DOCUMENT.map(|key| (key, root.get(key).map(|it| it.text))).to_vec();
    let (any_of, place) = if root.string_at("type").is_some_and(|kind| kind == "object") {
        members.push(("type", Some(r#""object""#)));
        (format!("[{own},{OURS}]"), Place::Root)
    } else {
        // For revision 2025-11-25 an SDK puts this whole schema under `result`, after we have seen
        // it. For a later one it does not, and one result of ours must suit both.
        let nested = format!(
            r#"{{"type":"object","properties":{{"result":{OURS}}},"required":["result"]}}"#
        );
        (format!("[{own},{OURS},{nested}]"), Place::Result)
    };
    members.push(("anyOf", Some(&any_of)));
    (Node::empty().with(&members), place)
}

/// `root`, with its references as they must be once the schema at `pointer` has become the first
/// choice of an `anyOf` there.
fn with_refs_moved(root: &Node, pointer: &str) -> String {
    let (id, mut refs) = (root.string_at("$id").unwrap_or_default(), Vec::new());
    find_refs(root, &mut refs);
    let moved = |reference: &str| {
        let (base, path) = reference.split_once('#').unwrap_or((reference, ""));
        let rest = path.strip_prefix(pointer).filter(|it| it.is_empty() || it.starts_with('/'))?;
        let stays = path.split('/').nth(1).is_some_and(|key| OF_THE_DOCUMENT.contains(&key));
        let is_local = base.is_empty() || base == id.trim_end_matches('#');
        (is_local && !stays).then(|| quoted(&format!("{base}#{pointer}/anyOf/0{rest}")))
    };
    let edits: Vec<_> =
        refs.into_iter().filter_map(|it| Some((it, moved(&it.string()?)?))).collect();
    splice(root.text, edits.iter().map(|(node, text)| (*node, &**text)).collect())
}

fn find_refs<'n>(schema: &'n Node<'n>, refs: &mut Vec<&'n Node<'n>>) {
    for child in &schema.children {
        let is_among = |keys: &[&str]| keys.iter().any(|key| child.has_key(key));
        if is_among(&["$ref", "$dynamicRef"]) {
            refs.push(child);
        } else if !is_among(&DATA) {
            let inner =
                if is_among(&NAMING) { &child.children } else { std::slice::from_ref(child) };
            // A schema with an id of its own is a document of its own.
            let is_local = |it: &&Node| it.string_at("$id").is_none_or(|id| id.starts_with('#'));
            inner.iter().filter(is_local).for_each(|schema| find_refs(schema, refs));
        }
    }
}
