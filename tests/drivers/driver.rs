//! The Rust driver, on the core's public API.

use outcap::capture::{Capture, CommandId, Event, Kind, Payload};
use outcap::error::Catalogue;
use outcap::fit::{Input, RecordWriter, fit};
use outcap::forms::Forms;
use outcap::options::{OptionSet, Spelling};
use outcap::{Error, Result, help, json, page, query, render, run, text};

fn read<T: OptionSet>(options: &str) -> Result<T> {
    T::from_json(options, Spelling::Snake)
}

fn forms(result: impl Forms) -> Vec<String> {
    vec![result.to_json(), result.to_text()]
}

fn capture(options: &str, view: &str, steps: &[&str]) -> Result<String> {
    let (capture, mut command) = (Capture::new(&read(options)?), CommandId::ROOT);
    for &[method, label, value] in steps.as_chunks().0 {
        if method == "command" {
            command = capture.lock().begin(command, label);
            continue;
        }
        let name = method.replace("warn", "warning").replace("key_value", "keyValue");
        let kind = *Kind::ALL.iter().find(|kind| kind.name() == name).unwrap();
        let value = json::compact(value)?;
        let (payload, option) = (Payload::Json(&value), label.contains("true"));
        let event = match kind {
            Kind::List => Event::list(payload, option),
            Kind::Table => Event::table(payload, option),
            _ => Event { kind, payload, label },
        };
        capture.say(command, &event);
    }
    capture.lock().render(CommandId::ROOT, view.parse()?)
}

fn call(name: &str, options: &str, bytes: &[Vec<u8>]) -> Result<Vec<Vec<u8>>> {
    let texts: Vec<_> = bytes.iter().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let args: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let forms = match (name, &args[..]) {
        ("capture", [view, steps @ ..]) => vec![capture(options, view, steps)?],
        ("catalogue_error", [entries, code, context]) => {
            vec![Catalogue::from_json(entries)?.error(code, context)?.to_json()]
        }
        ("help", [model, tool, arguments]) => {
            let help = help::Command::from_json(model)?;
            let argv = serde_json::json!(help.argv(tool, arguments)?);
            vec![help.to_json(), help.tools_json(), argv.to_string()]
        }
        ("write", _) => {
            let mut writer = RecordWriter::new(&read(options)?)?;
            bytes.iter().try_for_each(|record| writer.write(record))?;
            forms(writer.finish()?)
        }
        ("format", [data, format]) => vec![render::format(data, format.parse()?, &read(options)?)?],
        ("format_table", [headers, rows, format]) => {
            vec![render::format_table(headers, rows, format.parse()?, &read(options)?)?]
        }
        ("format_error", [error, format]) => {
            vec![render::format_error(&Error::from_json(error)?, format.parse()?, &read(options)?)?]
        }
        ("clean", _) => vec![text::clean(&bytes[0], &read(options)?)?],
        ("fit", _) => forms(fit(Input::Text, &bytes[0], &read(options)?)?),
        ("fit_json", _) => forms(fit(Input::Json, &bytes[0], &read(options)?)?),
        ("run", argv) => forms(run::run(argv, read(options)?)?),
        ("read", [id]) => forms(page::read(id, &read(options)?)?),
        ("read_all", [id]) => {
            return Ok(vec![page::read_whole(id, &read(options)?)?.into_bytes()?]);
        }
        ("grep", [id, pattern]) => forms(page::grep(id, pattern, &read(options)?)?),
        ("query", [id, filter]) => forms(query::query(id, filter, &read(options)?)?),
        _ => panic!("no call {name} with these arguments"),
    };
    Ok(forms.into_iter().map(String::into_bytes).collect())
}

fn main() {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let unhex = |field: &str| field.as_bytes().chunks(2).map(byte).collect();
        let fields: Vec<Vec<u8>> = line.split_terminator(',').map(unhex).collect();
        let [name, options] = [0, 1].map(|at| str::from_utf8(&fields[at]).unwrap());
        let answer = match call(name, options, &fields[2..]) {
            Ok(forms) => [vec!["ok".into()], forms].concat(),
            Err(error) => vec!["error".into(), error.to_json().into()],
        };
        for field in answer {
            field.iter().for_each(|byte| print!("{byte:02x}"));
            print!(",");
        }
        println!();
    }
}
