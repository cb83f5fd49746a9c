//! The clap adapter: the standard flags, and a command's definition as the core's help model.

use clap::{Arg, ArgAction};
use outcap::help::{self, Parameter, Type, examples_in, standard_flags, synopsis};

use crate::flags::{INTEGER, NUMBER};

/// `-o`, `--json`, `--quiet`, `--no-color` and `--help-json`, for every subcommand.
pub fn standard() -> impl Iterator<Item = Arg> {
    standard_flags(&[""; 0]).into_iter().map(|standard| {
        let flag = standard.flag;
        let arg = Arg::new(&flag.name)
            .long(&flag.name)
            .short(flag.shorthand.chars().next())
            .overrides_with(&flag.name)
            .help_heading("Output")
            .global(true);
        match flag.kind {
            Type::Boolean => arg.action(ArgAction::SetTrue).help(flag.description),
            // The core checks the name, so that an unknown one is its error.
            _ => arg.value_name("FORMAT").help(format!(
                "{}: {}",
                flag.description,
                flag.choices.join(", ")
            )),
        }
    })
}

/// The model of a command that has been built, without what is hidden.
pub fn describe(command: &clap::Command) -> help::Command {
    let shown =
        || command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
    let subcommands =
        command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help");
    help::Command {
        name: command.get_name().into(),
        description: text(command.get_long_about().or(command.get_about())),
        usage: synopsis(&command.clone().render_usage().to_string()),
        examples: examples_in(&text(command.get_after_help())),
        subcommands: subcommands.map(describe).collect(),
        flags: shown().filter(|arg| !arg.is_positional()).map(parameter).collect(),
        arguments: shown().filter(|arg| arg.is_positional()).map(parameter).collect(),
        ..help::Command::default()
    }
}

fn parameter(arg: &Arg) -> Parameter {
    let name = arg.get_long().map_or_else(|| arg.get_id().as_str().to_lowercase(), Into::into);
    if let Some(standard) = standard_flags(&[""; 0]).into_iter().find(|it| it.flag.name == name) {
        return standard.flag;
    }
    let values = arg.get_num_args().unwrap_or_default();
    let kind = match arg.get_value_names().and_then(<[_]>::first).map(|name| name.as_str()) {
        _ if values.min_values() == 0 && !arg.is_positional() => Type::Boolean,
        Some(INTEGER) => Type::Integer,
        Some(NUMBER) => Type::Number,
        _ => Type::String,
    };
    let (is_switch, appends) =
        (kind == Type::Boolean, matches!(arg.get_action(), ArgAction::Append));
    let choices =
        arg.get_possible_values().into_iter().filter(|it| !is_switch && !it.is_hide_set());
    let default = arg.get_default_values().first().filter(|_| !is_switch);
    Parameter {
        shorthand: arg.get_short().map(String::from).unwrap_or_default(),
        kind,
        description: text(arg.get_help()),
        default: text(default.map(|value| value.to_string_lossy())),
        required: arg.is_required_set(),
        choices: choices.map(|choice| choice.get_name().into()).collect(),
        repeatable: appends && !arg.is_positional(),
        variadic: values.max_values() > 1 || (appends && arg.is_positional()),
        negation: text((is_switch && values.takes_values()).then(|| format!("--{name}=false"))),
        name,
        ..Parameter::default()
    }
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
