//! The rules that a description of a command keeps.

use std::collections::HashSet;

use super::{Command, Parameter, Type};
use crate::error::{Result, codes};

impl Command {
    /// Checks that every name can be typed and means one thing, here and in all subcommands.
    pub fn check(&self) -> Result<()> {
        match self.fault() {
            Some(fault) => Err(codes::invalid_help(fault)),
            None => self.subcommands.iter().try_for_each(Self::check),
        }
    }

    fn fault(&self) -> Option<String> {
        let name = &self.name;
        if name.trim().is_empty() {
            return Some("a command has no name".into());
        }
        let shorthands = self.flags.iter().map(|flag| &flag.shorthand).filter(|s| !s.is_empty());
        let repeats = [
            ("subcommand", repeated(self.subcommands.iter().map(|command| command.name.clone()))),
            ("flag", repeated(self.flags.iter().map(Parameter::typed))),
            ("shorthand", repeated(shorthands.cloned())),
        ];
        if let Some((kind, Some(word))) = repeats.iter().find(|(_, word)| word.is_some()) {
            return Some(format!("'{name}' has the {kind} '{word}' twice"));
        }
        let flags = self.flags.iter().map(|flag| ("flag", flag, flag_fault(flag)));
        let arguments = self.arguments.iter().map(|arg| ("argument", arg, argument_fault(arg)));
        flags.chain(arguments).find_map(|(kind, parameter, fault)| {
            Some(format!("the {kind} '{}' of '{name}' {}", parameter.name, fault?))
        })
    }
}

fn repeated(mut words: impl Iterator<Item = String>) -> Option<String> {
    let mut seen = HashSet::new();
    words.find_map(|word| seen.replace(word))
}

fn flag_fault(flag: &Parameter) -> Option<&'static str> {
    let breaks_word = |c: char| c.is_whitespace() || c.is_control() || c == '=';
    if flag.name.is_empty() || flag.name.starts_with('-') || flag.name.contains(breaks_word) {
        Some("needs a name of one word, without leading dashes")
    } else if flag.shorthand.chars().count() > 1 || flag.shorthand == "-" {
        Some("has a shorthand that is not one character")
    } else {
        None
    }
}

fn argument_fault(argument: &Parameter) -> Option<&'static str> {
    if argument.name.is_empty() {
        Some("needs a name")
    } else if matches!(argument.kind, Type::Boolean | Type::Count) {
        Some("has a type that takes no value")
    } else {
        None
    }
}
