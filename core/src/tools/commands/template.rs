//! Typed parameters and an argv template, in which a value is only ever a value.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::config::MAX_NAME_LEN;
use crate::error::{Result, codes};
use crate::tools::options::is_name;
use crate::tools::retrieval::Arguments;

/// A JavaScript client or host may already have rounded a larger integer.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// An element of `argv`. It is left out when a parameter in it is, and repeated for each element of
/// a list.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "each element of argv must be a string or a list of strings")]
pub enum Word {
    One(String),
    /// Words that stand or go together, such as a flag and its value.
    Group(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    /// A list of strings.
    Array,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with a type")]
struct Parameter {
    #[serde(rename = "type")]
    kind: Type,
    description: Option<String>,
    required: bool,
    default: Option<Value>,
    #[serde(rename = "enum")]
    choices: Option<Vec<Value>>,
    /// The word that a boolean stands for when it is true. When it is false, it is left out.
    flag: Option<String>,
    /// The program never reads this value as an option.
    allow_dash: bool,
}

/// The parameters of a tool, in the order in which they were declared.
#[derive(Debug, Default)]
pub struct Parameters(Vec<(String, Parameter)>);

impl<'de> Deserialize<'de> for Parameters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |(name, value): (String, Value)| match Parameter::deserialize(value) {
            Ok(parameter) => Ok((name, parameter)),
            Err(error) => Err(serde::de::Error::custom(format!("in parameter '{name}', {error}"))),
        };
        Map::deserialize(deserializer)?.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

enum Piece<'a> {
    Text(&'a str),
    /// The parameter at this index.
    Value(usize),
}

impl Word {
    fn words(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Group(words) => words,
        }
    }
}

impl Parameters {
    /// The tool's `inputSchema`.
    pub fn schema(&self) -> Value {
        let properties: Map<_, _> =
            self.0.iter().map(|(name, it)| (name.clone(), it.schema())).collect();
        let mut schema =
            json!({ "type": "object", "properties": properties, "additionalProperties": false });
        if self.0.iter().any(|(_, it)| it.required) {
            schema["required"] =
                self.0.iter().filter(|(_, it)| it.required).map(|it| &*it.0).collect();
        }
        schema
    }

    /// Says what is wrong with these parameters in the template `argv`.
    pub fn check(&self, argv: &[Word]) -> Result<(), String> {
        if !matches!(argv.first(), Some(it @ Word::One(name)) if !name.is_empty() && self.used_in(it).is_empty())
        {
            return Err("argv must start with a program, which no parameter may choose".into());
        }
        for (index, (name, parameter)) in self.0.iter().enumerate() {
            if !is_name(name, MAX_NAME_LEN) {
                return Err(format!("the name '{name}' is not letters, digits, '_' and '-'"));
            }
            if !argv.iter().any(|word| self.used_in(word).contains(&index)) {
                return Err(format!("argv has no {{{name}}}"));
            }
            if parameter.flag.is_some() && parameter.kind != Type::Boolean {
                return Err(format!("'{name}' has a flag, so it must be a boolean"));
            }
            if let Some(Err(expected)) = parameter.default.as_ref().map(|it| parameter.words(it)) {
                return Err(format!("the default of '{name}' must be {expected}"));
            }
        }
        let lists = |word| {
            self.used_in(word).into_iter().filter(|&it| self.0[it].1.kind == Type::Array).count()
        };
        match argv.iter().any(|word| lists(word) > 1) {
            true => Err("an element of argv may hold only one list".into()),
            false => Ok(()),
        }
    }

    /// Fills the template `argv` from the JSON object `arguments`.
    pub fn fill(&self, argv: &[Word], arguments: &str) -> Result<Vec<String>> {
        let given = Arguments::read(arguments, self.0.iter().map(|it| &*it.0))?.0;
        let words_of = |(name, parameter): &(String, Parameter)| {
            match given.get(name).or(parameter.default.as_ref()) {
                Some(value) => parameter.words(value),
                None if parameter.required => Err("given".into()),
                None => Ok(Vec::new()),
            }
            .map_err(|expected| codes::invalid_argument(&**name, expected))
        };
        let values: Vec<_> = self.0.iter().map(words_of).collect::<Result<_>>()?;
        let mut out = Vec::new();
        for element in argv {
            let counts: Vec<_> = self.used_in(element).iter().map(|&it| values[it].len()).collect();
            let times = if counts.contains(&0) { 0 } else { counts.into_iter().max().unwrap_or(1) };
            for turn in 0..times {
                for word in element.words() {
                    out.push(self.word(word, |index| &values[index][turn % values[index].len()])?);
                }
            }
        }
        Ok(out)
    }

    fn word<'v>(&self, template: &str, value: impl Fn(usize) -> &'v str) -> Result<String> {
        let (mut word, mut empty) = (String::new(), None);
        for piece in self.pieces(template) {
            // The parameter that would make this word start as an option does.
            let (text, culprit) = match piece {
                Piece::Text(text) => (text, empty.filter(|_| word.is_empty())),
                Piece::Value(index) => {
                    empty = Some(index);
                    (value(index), Some(index).filter(|_| word.bytes().all(|byte| byte == b'-')))
                }
            };
            if let Some((name, parameter)) = culprit.map(|index| &self.0[index])
                && (text.starts_with('-') || !word.is_empty() && parameter.kind != Type::Integer)
                && !(parameter.allow_dash
                    || parameter.choices.is_some()
                    || parameter.flag.is_some())
            {
                let expected =
                    "a value that the command cannot take for an option, so no leading '-'";
                return Err(codes::invalid_argument(&**name, expected));
            }
            word += text;
        }
        Ok(word)
    }

    /// The parameters in an element of the template.
    fn used_in(&self, element: &Word) -> Vec<usize> {
        let pieces = element.words().iter().flat_map(|word| self.pieces(word));
        let mut used: Vec<_> = pieces
            .filter_map(|it| if let Piece::Value(at) = it { Some(at) } else { None })
            .collect();
        used.sort_unstable();
        used.dedup();
        used
    }

    /// Only a declared name in braces is a placeholder, so jq and awk programs need no escapes.
    fn pieces<'t>(&self, template: &'t str) -> Vec<Piece<'t>> {
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for (open, _) in template.match_indices('{') {
            let name = template[open + 1..].split_once('}').map(|it| it.0);
            if let Some(index) = self.0.iter().position(|it| Some(&*it.0) == name) {
                pieces.extend([Piece::Text(&template[copied..open]), Piece::Value(index)]);
                copied = open + self.0[index].0.len() + 2;
            }
        }
        pieces.push(Piece::Text(&template[copied..]));
        pieces
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        let mut schema = json!({ "type": self.kind });
        let mut value = json!({ "type": "string" });
        if let Some(choices) = &self.choices {
            let each = if self.kind == Type::Array { &mut value } else { &mut schema };
            each["enum"] = json!(choices);
        }
        if self.kind == Type::Array {
            schema["items"] = value;
        }
        for (key, value) in
            [("description", json!(self.description)), ("default", json!(self.default))]
        {
            if !value.is_null() {
                schema[key] = value;
            }
        }
        schema
    }

    /// The words that `value` stands for. `Err` completes "must be …".
    fn words(&self, value: &Value) -> Result<Vec<String>, String> {
        match (self.kind, value, &self.flag) {
            (Type::Array, Value::Array(values), _) if values.is_empty() && self.required => {
                Err("a list of at least one string".into())
            }
            (Type::Array, Value::Array(values), _) => {
                values.iter().map(|it| self.word(it)).collect()
            }
            (Type::Array, ..) => Err("a list of strings".into()),
            (_, Value::Bool(is_set), Some(flag)) => {
                Ok(Vec::from_iter(is_set.then(|| flag.clone())))
            }
            _ => Ok(vec![self.word(value)?]),
        }
    }

    fn word(&self, value: &Value) -> Result<String, String> {
        if let Some(choices) = self.choices.as_ref().filter(|choices| !choices.contains(value)) {
            return Err(format!("one of {}", json!(choices)));
        }
        let whole = value.as_f64().filter(|it| it.fract() == 0.0 && it.abs() <= MAX_SAFE_INTEGER);
        match (self.kind, value, whole) {
            (Type::String | Type::Array, Value::String(text), _) if !text.contains('\0') => {
                Ok(text.clone())
            }
            (Type::String | Type::Array, ..) => Err("a string without NUL characters".into()),
            (Type::Integer | Type::Number, _, Some(whole)) => Ok((whole as i64).to_string()),
            (Type::Integer, Value::String(digits), _)
                if digits.parse::<i128>().is_ok() && !digits.starts_with('+') =>
            {
                Ok(digits.clone())
            }
            (Type::Integer, ..) => {
                Err("a whole number, written as a string if it is beyond 2^53".into())
            }
            (Type::Number, Value::Number(number), _) => Ok(number.to_string()),
            (Type::Number, ..) => Err("a number".into()),
            (Type::Boolean, Value::Bool(is_set), _) => Ok(is_set.to_string()),
            (Type::Boolean, ..) => Err("true or false".into()),
        }
    }
}
