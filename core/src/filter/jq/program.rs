//! Compiles a filter, runs it, and puts its failures into words.

use std::collections::BTreeSet;

use jaq_core::compile::Undefined;
use jaq_core::data::HasLut;
use jaq_core::load::parse::Def;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Exn, Filter, Lut, ValT, Vars};

use super::direct::{self, Direct};
use super::syntax::{self, invalid};
use super::{Data, Value, builtins, names, rewrite, streaming};
use crate::error::{Error, Result, codes};
use crate::json::prefix_within;
use crate::options::nearest;

/// How much of a filter's own error is passed on.
const REASON_BYTES: usize = 400;

/// jaq's helpers for the builtins that ours replace, which would not compile without them.
const UNUSED: [&str; 2] = ["scan_", "capture_of_match"];

/// A compiled filter.
pub struct Program {
    filter: Filter<Data>,
    direct: Vec<Direct>,
    gives_elements: bool,
    /// The name of each builtin, and its number of arguments.
    builtins: Vec<(&'static str, usize)>,
}

impl<'a> HasLut<'a, Data> for &'a Program {
    fn lut(&self) -> &'a Lut<Data> {
        &self.filter.lut
    }
}

/// What a filter gives.
pub enum Outputs<'a> {
    /// Its outputs.
    Values(Box<dyn Iterator<Item = Result<Value>> + 'a>),
    /// The elements of its only output, an array that need not be built.
    Elements(Box<dyn Iterator<Item = Result<Value>> + 'a>),
}

impl Program {
    pub fn compile(code: &str) -> Result<Self> {
        Self::build(code, true)
    }

    /// The tests check that a filter gives the same answer without the `shortcuts`.
    pub(super) fn build(code: &str, shortcuts: bool) -> Result<Self> {
        let arena = Arena::default();
        let (mut body, code) = syntax::parse(code, &arena)?;
        names::resolve(&mut body, code, &arena);
        rewrite::as_in_jq(&mut body, &arena);
        let gives_elements = shortcuts && streaming::streamed(&mut body);
        let direct = if shortcuts { direct::extract(&mut body, &arena) } else { Vec::new() };

        let own = load::parse(include_str!("prelude.jq"), |parser| parser.defs());
        let own = own.expect("a test runs the prelude");
        let natives: Vec<_> = builtins::all().collect();
        let is_replaced = |def: &Def| {
            let signatures = own.iter().map(|def| (def.name, def.args.len()));
            let mut all = signatures.chain(natives.iter().map(|fun| (fun.0, fun.1.len())));
            UNUSED.contains(&def.name) || all.any(|own| own == (def.name, def.args.len()))
        };
        let mut defs: Vec<Def> =
            jaq_core::defs().chain(jaq_std::defs()).filter(|def| !is_replaced(def)).collect();
        defs.extend(own);
        let library = jaq_core::funs().chain(jaq_std::funs()).filter(|fun| fun.0 != "env");
        let library = library.map(|(name, args, run)| (wrapped_name(name), args, run));
        let natives: Vec<_> = natives.into_iter().chain(library).collect();
        let mut builtins = Vec::from_iter(defs.iter().map(|def| (def.name, def.args.len())));
        builtins.extend(natives.iter().map(|fun| (fun.0, fun.1.len())));
        builtins.retain(|(name, _)| !name.starts_with('_'));

        // The loader takes only text as its main module, so the rewritten filter joins the prelude.
        let mut defs: Vec<Def<&str>> = defs;
        defs.push(Def { name: "__main", args: Vec::new(), body });
        let modules = Loader::new(defs).load(&arena, File { code: "__main", path: () });
        let modules = modules.expect("one name parses");
        let compiler = Compiler::default().with_funs(natives).with_global_vars(["$ENV", "$ARGS"]);
        let filter = compiler.compile(modules).map_err(|errors| {
            let (name, kind) = &errors[0].1[0];
            invalid(code, name, &undefined(code, name, kind, &builtins))
        })?;
        Ok(Self { filter, direct, gives_elements, builtins })
    }

    /// The answer of `builtins`.
    pub(super) fn builtins(&self) -> Value {
        let functions = self.builtins.iter().filter(|(name, _)| !name.starts_with('@'));
        let names = functions.map(|(name, arity)| format!("{name}/{arity}"));
        BTreeSet::from_iter(names).into_iter().map(Value::from).collect()
    }

    /// The part that `_direct(index)` stands for.
    pub(super) fn direct(&self, index: usize) -> Option<&Direct> {
        self.direct.get(index)
    }

    /// Runs the filter. `about` says what the input is, for the reader of an error.
    pub fn run<'a>(&'a self, input: Value, about: &'a str) -> Outputs<'a> {
        let empty = Value::Object(Default::default());
        let arguments = [("positional", Value::from_iter([])), ("named", empty.clone())];
        let context = Ctx::<Data>::new(self, Vars::new([empty, Value::object(arguments)]));
        let values = self.filter.id.run((context, input));
        let values =
            Box::new(values.map(move |value| value.map_err(|raised| failure(raised, about))));
        if self.gives_elements { Outputs::Elements(values) } else { Outputs::Values(values) }
    }
}

/// The name under which the prelude reaches a builtin of jaq's that it guards.
fn wrapped_name(name: &'static str) -> &'static str {
    let wrapped = ["_limit", "_range", "_implode"];
    wrapped.into_iter().find(|wrapped| wrapped[1..] == *name).unwrap_or(name)
}

fn undefined(code: &str, name: &str, kind: &Undefined, builtins: &[(&str, usize)]) -> String {
    let names = builtins.iter().map(|builtin| builtin.0);
    let before_dash = code[..syntax::offset(code, name)].strip_suffix('-');
    match kind {
        Undefined::Filter(arity) if names.clone().any(|known| known == name) => {
            format!("{name} does not take {arity} arguments, which are separated by ';'")
        }
        Undefined::Filter(0) if before_dash.is_some_and(|s| s.ends_with(char::is_alphanumeric)) => {
            format!("{name} is not defined; a key with a dash takes quotes, as in .\"a-b\"")
        }
        Undefined::Filter(arity) => {
            let nearest = nearest(name, names);
            format!("{name}/{arity} is not defined; the nearest builtin is {nearest}")
        }
        _ => format!("{name} is not defined"),
    }
}

fn failure(raised: Exn<Value>, about: &str) -> Error {
    let Ok(error) = raised.get_err() else { return codes::filter_halted() };
    let value = error.into_val().into_string();
    codes::filter_failed(prefix_within(value.as_str().unwrap_or_default(), REASON_BYTES), about)
}
