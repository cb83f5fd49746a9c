//! The jq language: jaq's compiler and interpreter, on values of our own.
//!
//! jaq's own values differ from jq's in ways that change answers: `4/2` is `2.0`, deleting a key
//! reorders the others, and null cannot be assigned into. Ours follow jq, and are parsed only as far
//! as a filter looks. Nothing here has a bound on time or memory, so it runs only in the child.

mod access;
mod builtins;
mod direct;
mod formats;
mod lazy;
mod ops;
mod patterns;
mod print;
mod program;
mod rewrite;
mod source;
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
    use super::*;

    /// Each case has a filter, and the outputs that jq gives for it on the input that came last.
    #[test]
    fn answers_as_jq_does() {
        let (mut input, mut wrong) = (String::new(), Vec::new());
        for line in include_str!("../../../../tests/cases/jq.jsonl").lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let Some(filter) = case["filter"].as_str() else {
                input = case["input"].to_string();
                continue;
            };
            let run = |program: Program| -> crate::Result<Vec<Value>> {
                match program.run(Value::parse(&input)?, "") {
                    Outputs::Elements(values) => Ok(vec![values.collect::<crate::Result<_>>()?]),
                    Outputs::Values(values) => values.collect(),
                }
            };
            // A definition keeps every part of a filter in the interpreter.
            for filter in [filter.to_owned(), format!("def unused: .; {filter}")] {
                let found = Program::compile(&filter).and_then(run).map(Value::from_iter);
                let found = found.map(|outputs| outputs.to_string());
                let expected =
                    case.get("outputs").map(|outputs| Value::parse(&outputs.to_string()));
                let canonical = |json: &String| print::canonical(&Value::parse(json).unwrap());
                if found.as_ref().ok().map(canonical)
                    != expected.map(|v| print::canonical(&v.unwrap()))
                {
                    wrong.push(format!("{line}\n  gave {found:?}"));
                }
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
