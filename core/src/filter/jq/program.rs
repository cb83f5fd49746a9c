//! Compiles a filter, runs it, and puts its failures into words.

use jaq_core::compile::Undefined;
use jaq_core::data::HasLut;
use jaq_core::load::lex::{Lexer, Token};
use jaq_core::load::parse::{Def, Expect, Parser};
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Exn, Filter, Lut, ValT, Vars};

use super::direct::{self, Direct};
use super::rewrite::{self, Term};
use super::{Data, Value, builtins};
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
        let mut term = parse(code)?;
        rewrite::as_in_jq(&mut term);
        let arena = Arena::default();
        let (mut body, gives_elements) = rewrite::streamed(term);
        let direct = direct::extract(&mut body, &arena);

        let own = load::parse(include_str!("prelude.jq"), |parser| parser.defs());
        let own = own.expect("a test runs the prelude");
        let natives: Vec<_> = builtins::all().collect();
        let is_replaced = |def: &Def| {
            let signatures = own.iter().map(|def| (def.name, def.args.len()));
            let mut all = signatures.chain(natives.iter().map(|fun| (fun.0, fun.1.len())));
            UNUSED.contains(&def.name) || all.any(|own| own == (def.name, def.args.len()))
        };
        let mut defs: Vec<Def<&str>> =
            jaq_core::defs().chain(jaq_std::defs()).filter(|def| !is_replaced(def)).collect();
        defs.extend(own);
        let library = jaq_core::funs().chain(jaq_std::funs()).filter(|fun| fun.0 != "env");
        let library = library.map(|(name, args, run)| (wrapped_name(name), args, run));
        let natives: Vec<_> = natives.into_iter().chain(library).collect();
        let names = defs.iter().map(|def| def.name).chain(natives.iter().map(|fun| fun.0));
        let names: Vec<&str> = names.filter(|name| !name.starts_with('_')).collect();

        // The loader takes only text as its main module, so the rewritten filter joins the prelude.
        defs.push(Def { name: "__main", args: Vec::new(), body });
        let modules = Loader::new(defs).load(&arena, File { code: "__main", path: () });
        let modules = modules.expect("one name parses");
        let compiler = Compiler::default().with_funs(natives).with_global_vars(["$ENV"]);
        let filter = compiler.compile(modules).map_err(|errors| {
            let (name, kind) = &errors[0].1[0];
            let reason = match kind {
                Undefined::Filter(arity) if names.contains(name) => {
                    format!("{name} does not take {arity} arguments, which are separated by ';'")
                }
                Undefined::Filter(arity) => {
                    let nearest = nearest(name, names.iter().copied());
                    format!("{name}/{arity} is not defined; the nearest builtin is {nearest}")
                }
                _ => format!("{name} is not defined"),
            };
            invalid(code, name, &reason)
        })?;
        Ok(Self { filter, direct, gives_elements })
    }

    /// The part that `_direct(index)` stands for.
    pub(super) fn direct(&self, index: usize) -> Option<&Direct> {
        self.direct.get(index)
    }

    /// Runs the filter. `about` says what the input is, for the reader of an error.
    pub fn run<'a>(&'a self, input: Value, about: &'a str) -> Outputs<'a> {
        let context = Ctx::<Data>::new(self, Vars::new(Value::from_map([]).ok()));
        let values = self.filter.id.run((context, input));
        let values =
            Box::new(values.map(move |value| value.map_err(|raised| failure(raised, about))));
        if self.gives_elements { Outputs::Elements(values) } else { Outputs::Values(values) }
    }
}

/// The name under which the prelude reaches a builtin of jaq's that it widens.
fn wrapped_name(name: &'static str) -> &'static str {
    let wrapped = ["_ltrimstr", "_rtrimstr", "_reverse"];
    wrapped.into_iter().find(|wrapped| wrapped[1..] == *name).unwrap_or(name)
}

fn parse(code: &str) -> Result<Term<'_>> {
    let trimmed = code.trim();
    for quote in ['\'', '`'] {
        if let Some(inside) = trimmed.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote))
        {
            return Err(codes::quoted_filter(inside.trim_matches(quote).trim()));
        }
    }
    let tokens = Lexer::new(code).lex().map_err(|errors| {
        let (expected, at) = &errors[0];
        match at.starts_with('\'') {
            true => invalid(code, at, "strings take double quotes"),
            false => invalid(code, at, &format!("expected {}", expected.as_str())),
        }
    })?;
    if tokens.is_empty() {
        return Ok(Term::Id);
    }
    let term = Parser::new(&tokens).parse(|parser| parser.term()).map_err(|errors| {
        let (expected, found) = &errors[0];
        let reason = match expected {
            _ if matches!(tokens[0].0, "import" | "include") => {
                "a filter cannot load modules".into()
            }
            Expect::Nothing => "expected an operator or the end".into(),
            Expect::Term => "expected an expression".into(),
            _ => format!("expected {}", expected.as_str()),
        };
        invalid(code, Token::opt_as_str(*found, code), &reason)
    })?;
    // A filter in double quotes is a valid string, but nobody wants its own text back.
    if let Term::Str(None, parts) = &term
        && let Some(text) = direct::literal(parts)
        && (text.starts_with(['.', '[', '{'])
            || text.contains(['(', '|'])
            || ["length", "keys"].contains(&&*text))
    {
        return Err(codes::quoted_filter(text));
    }
    Ok(term)
}

/// An error at `part`, which is a slice of `code`.
fn invalid(code: &str, part: &str, reason: &str) -> Error {
    let at = part.as_ptr().addr().wrapping_sub(code.as_ptr().addr()).min(code.len());
    let before = &code[..at];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    let near =
        &code[code.floor_char_boundary(at.saturating_sub(12))..code.floor_char_boundary(at + 20)];
    codes::invalid_filter(reason, before.matches('\n').count() + 1, column, near.trim())
}

fn failure(raised: Exn<Value>, about: &str) -> Error {
    let Ok(error) = raised.get_err() else { return codes::filter_halted() };
    let value = error.into_val().into_string();
    codes::filter_failed(prefix_within(value.as_str().unwrap_or_default(), REASON_BYTES), about)
}
