//! Error templates, filled from a context.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Error, Fields};

/// The wording of one error code. `{name}` stands for that value of the context, and `{{name}}` for
/// the text `{name}`.
#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    /// The code, in upper snake case.
    pub code: &'a str,
    /// What went wrong.
    pub message: &'a str,
    /// What to do about it, or nothing.
    pub guidance: &'a str,
    /// A shell command that helps, or nothing. Values are quoted for the shell, and `${NAME}` is
    /// left to it.
    pub recovery_command: &'a str,
}

impl<'a> Template<'a> {
    /// Makes the error, or gives the first name that `context` lacks.
    pub fn fill(&self, context: Map<String, Value>) -> Result<Error, &'a str> {
        Ok(Error(Box::new(Fields {
            code: self.code.to_owned(),
            message: fill(self.message, &context, false)?,
            guidance: fill(self.guidance, &context, false)?,
            recovery_command: fill(self.recovery_command, &context, true)?,
            context,
            request_id: String::new(),
        })))
    }

    /// The names of the values that the template needs.
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        let parts = [(self.message, false), (self.guidance, false), (self.recovery_command, true)];
        parts.into_iter().flat_map(|(text, shell)| pieces(text, shell)).filter_map(|piece| piece.1)
    }

    /// The first value of the recovery command that stands where no quoting would contain it.
    pub(super) fn unquotable(&self) -> Option<&'a str> {
        let mut place = Place::Bare;
        pieces(self.recovery_command, true).find_map(|(text, name)| {
            place = place.after(text);
            name.filter(|_| place == Place::Unknown)
        })
    }
}

/// Splits a template into pairs: literal text, and the name that follows it, if any.
fn pieces(mut rest: &str, shell: bool) -> impl Iterator<Item = (&str, Option<&str>)> {
    let in_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let mut literal = None;
    std::iter::from_fn(move || {
        if let Some(text) = literal.take() {
            return Some((text, None));
        }
        let found = rest.match_indices('{').find_map(|(at, _)| {
            let after = rest[at + 1..].trim_start_matches(in_name).strip_prefix('}')?;
            let (before, braced) = (&rest[..at], &rest[at..rest.len() - after.len()]);
            let named = braced[1..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
            (named && !(shell && before.ends_with('$'))).then_some((before, braced, after))
        });
        let Some((before, braced, after)) = found else {
            return (!rest.is_empty()).then(|| (std::mem::take(&mut rest), None));
        };
        if let (Some(before), Some(after)) = (before.strip_suffix('{'), after.strip_prefix('}')) {
            (literal, rest) = (Some(braced), after);
            return Some((before, None));
        }
        rest = after;
        Some((before, Some(&braced[1..braced.len() - 1])))
    })
}

fn fill<'a>(
    template: &'a str,
    context: &Map<String, Value>,
    shell: bool,
) -> Result<String, &'a str> {
    let (mut out, mut place) = (String::new(), Place::Bare);
    for (text, name) in pieces(template, shell) {
        out += text;
        place = place.after(text);
        let Some(name) = name else { continue };
        let value = context.get(name).ok_or(name)?;
        let value = value.as_str().map_or_else(|| value.to_string().into(), Cow::from);
        out += &if shell { place.quote(&value) } else { value };
    }
    Ok(out)
}

/// How a shell reads the next character of a command.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Bare,
    SingleQuoted,
    DoubleQuoted,
    /// After a comment, a here-document, a substitution or a stray backslash.
    Unknown,
}

impl Place {
    fn after(mut self, text: &str) -> Self {
        let (mut chars, mut before) = (text.chars(), ' ');
        while let Some(c) = chars.next() {
            self = match (self, before, c) {
                (Self::Unknown, ..) => break,
                (Self::SingleQuoted, _, '\'') | (Self::DoubleQuoted, _, '"') => Self::Bare,
                (Self::SingleQuoted, ..) => self,
                (_, _, '\\') => chars.next().map_or(Self::Unknown, |_| self),
                (_, _, '`') | (_, '$', '(' | '[') => Self::Unknown,
                (_, '$', '{') if !chars.as_str().contains('}') => Self::Unknown,
                (Self::Bare, '$', '\'') | (Self::Bare, '<', '<') | (Self::Bare, '(', '(') => {
                    Self::Unknown
                }
                (Self::Bare, ' ' | '\t' | '\n' | ';' | '&' | '|', '#') => Self::Unknown,
                (Self::Bare, _, '\'') => Self::SingleQuoted,
                (Self::Bare, _, '"') => Self::DoubleQuoted,
                _ => self,
            };
            before = c;
        }
        self
    }

    fn quote(self, value: &str) -> Cow<'_, str> {
        match (self, shell_quote(value)) {
            (Self::SingleQuoted, Cow::Owned(word)) => word[1..word.len() - 1].to_owned().into(),
            (Self::DoubleQuoted, Cow::Owned(word)) => format!("\"{word}\"").into(),
            (_, word) => word,
        }
    }
}

/// `text` as one word of a POSIX shell, quoted only when it needs to be.
pub fn shell_quote(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./:,@%+".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}
