//! The jq language: jaq's compiler and interpreter, on values of our own.
//!
//! jaq's own values differ from jq's in ways that change answers: `4/2` is `2.0`, deleting a key
//! reorders the others, and null cannot be assigned into. Ours follow jq, and are parsed only as far
//! as a filter looks. Nothing here has a bound on time or memory, so it runs only in the child.

mod access;
mod builtins;
mod dialect;
mod direct;
mod formats;
mod lazy;
mod members;
mod names;
mod number;
mod ops;
mod patterns;
mod print;
mod program;
mod rewrite;
mod sorting;
mod source;
mod streaming;
mod syntax;
mod term;
mod time;
mod value;

pub use program::{Outputs, Program};
pub use source::Source;
pub use value::Value;

type Error = jaq_core::Error<Value>;
type Outcome<T = Value> = Result<T, Error>;

/// Tells jaq what our values are, and that builtins can reach the running program.
struct Data;

impl jaq_core::DataT for Data {
    type V<'a> = Value;
    type Data<'a> = &'a Program;
}
#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// The outputs as `jq -c` prints them, on one line.
    fn answer(filter: &str, shortcuts: bool, input: Value) -> crate::Result<String> {
        let program = Program::build(filter, shortcuts)?;
        let outputs: Vec<Value> = match program.run(input, "") {
            Outputs::Elements(values) => vec![values.collect::<crate::Result<_>>()?],
            Outputs::Values(values) => values.collect::<crate::Result<_>>()?,
        };
        Ok(Vec::from_iter(outputs.iter().map(print::canonical)).join(" "))
    }

    /// An array as stored records, and any other value as a document.
    fn stored(json: &str) -> Value {
        let Ok(Value::Array(records)) = Value::parse(json) else {
            return Value::parse(json).unwrap();
        };
        let mut lines = String::new();
        for record in records.items() {
            record.write(&mut lines);
            lines.push('\n');
        }
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(lines.as_bytes()).unwrap();
        Source::array(file, true)
    }

    #[test]
    fn answers_as_jq_does() {
        let (mut input, mut wrong) = ("", Vec::new());
        let table = include_str!("../../../../tests/cases/jq.tsv");
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let (filter, expected) = match line.split('\t').collect::<Vec<_>>()[..] {
                ["<", json] => {
                    input = json;
                    continue;
                }
                [filter, expected, ..] => (filter, Some(expected).filter(|text| *text != "error")),
                _ => panic!("no answer in {line}"),
            };
            let whole = answer(filter, false, Value::parse(input).unwrap());
            for found in [whole, answer(filter, true, stored(input))] {
                if found.as_deref().ok() != expected {
                    wrong.push(format!("{line}\n  gave {found:?}"));
                }
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
