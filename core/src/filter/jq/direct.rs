//! Evaluates the plain parts of a filter without the interpreter.
//!
//! jaq makes a boxed iterator for every step, in case it has many outputs, and that costs more than
//! reading the record does. Most of what is done to each record, as in `select(.a == 1) | {b}`, has
//! one output at most. Such parts are taken out of the filter and become one builtin call each.

use jaq_core::ValT;
use jaq_core::load::Arena;
use jaq_core::load::parse::BinaryOp;
use jaq_core::ops::{Cmp, Math};
use jaq_core::path::{Opt, Part};

use super::builtins::{self, Plain};
use super::term::{AGGREGATES, Term, literal, parts};
use super::{Outcome, Value, number};

/// Builtins that take paths only if they are asked for paths themselves.
const PASS_ON: [&str; 3] = ["first", "last", "limit"];

/// A part of a filter that has no variables, and one output or none.
pub enum Direct {
    Input,
    Constant(Value),
    Field(Value),
    Pipe(Box<[Self; 2]>),
    Select(Box<Self>),
    Otherwise(Box<[Self; 2]>),
    /// `or` stops at true, and `and` at false.
    Logic(bool, Box<[Self; 2]>),
    Compare(Cmp, Box<[Self; 2]>),
    Arithmetic(Math, Box<[Self; 2]>),
    /// A builtin and its argument, which is null if it takes none.
    Call(Plain, Box<Self>),
    Array(Vec<Self>),
    Object(Vec<[Self; 2]>),
}

/// Replaces the plain parts of `term` with calls of `_direct`, whose argument is an index of the result.
pub fn extract<'a>(term: &mut Term<'a>, arena: &'a Arena) -> Vec<Direct> {
    let mut extracted = Vec::new();
    visit(term, false, arena, &mut extracted);
    extracted
}

/// `for_paths` says that the term may be asked for its paths, which `_direct` does not have.
fn visit<'a>(term: &mut Term<'a>, for_paths: bool, arena: &'a Arena, extracted: &mut Vec<Direct>) {
    match Direct::of(term) {
        Some(Direct::Input | Direct::Constant(_)) => return,
        Some(direct) if !(for_paths && direct.has_paths()) => {
            let index = Term::Num(arena.alloc(extracted.len().to_string()).as_str());
            extracted.push(direct);
            return *term = Term::Call("_direct", vec![index]);
        }
        _ => {}
    }
    let mut visit = |part: &mut Term<'a>, for_paths| visit(part, for_paths, arena, extracted);
    match term {
        Term::Call(name, args) if !PASS_ON.contains(name) => {
            let takes_values = *name == "select" || AGGREGATES.contains(name);
            args.iter_mut().for_each(|arg| visit(arg, !takes_values));
        }
        Term::BinOp(
            left,
            BinaryOp::Assign | BinaryOp::Update | BinaryOp::UpdateAlt | BinaryOp::UpdateMath(_),
            right,
        ) => {
            visit(left, true);
            visit(right, false);
        }
        Term::Def(defs, body) => {
            defs.iter_mut().for_each(|def| visit(&mut def.body, true));
            visit(body, for_paths);
        }
        _ => parts(term).into_iter().for_each(|part| visit(part, for_paths)),
    }
}

impl Direct {
    fn of(term: &Term) -> Option<Self> {
        let pair = |a, b| Some(Box::new([Self::of(a)?, Self::of(b)?]));
        Some(match term {
            Term::Id => Self::Input,
            Term::Num(digits) => Self::Constant(number::parse(digits)?),
            Term::Str(None, parts) => Self::Constant(literal(parts)?.into()),
            Term::Path(start, path) => {
                path.0.iter().try_fold(Self::of(start)?, |start, step| {
                    let (Part::Index(index), Opt::Essential) = step else { return None };
                    let Self::Constant(index) = Self::of(index)? else { return None };
                    Some(start.then(Self::Field(index)))
                })?
            }
            Term::BinOp(a, BinaryOp::Pipe(None), b) => Self::of(a)?.then(Self::of(b)?),
            Term::BinOp(a, BinaryOp::Alt, b) => Self::Otherwise(pair(a, b)?),
            Term::BinOp(a, BinaryOp::Or, b) => Self::Logic(true, pair(a, b)?),
            Term::BinOp(a, BinaryOp::And, b) => Self::Logic(false, pair(a, b)?),
            Term::BinOp(a, BinaryOp::Cmp(op), b) => Self::Compare(*op, pair(a, b)?),
            Term::BinOp(a, BinaryOp::Math(op), b) => Self::Arithmetic(*op, pair(a, b)?),
            Term::Call(name, args) => match (*name, &args[..]) {
                ("select", [condition]) => Self::Select(Self::of(condition)?.into()),
                ("numbers" | "strings" | "booleans" | "nulls" | "arrays" | "objects", []) => {
                    let kind = Self::Constant(name.trim_end_matches('s').into());
                    let own = Self::of(&Term::Call("type", Vec::new()))?;
                    Self::Select(Self::Compare(Cmp::Eq, [own, kind].into()).into())
                }
                (_, []) => {
                    Self::Call(builtins::plain(name, 0)?, Self::Constant(Value::Null).into())
                }
                (_, [argument]) => {
                    Self::Call(builtins::plain(name, 1)?, Self::of(argument)?.into())
                }
                _ => return None,
            },
            Term::Arr(Some(items)) => Self::Array(Self::list(items)?),
            Term::Obj(members) => {
                let members = members.iter().map(|(key, value)| match (Self::of(key)?, value) {
                    (key, Some(value)) => Some([key, Self::of(value)?]),
                    (Self::Constant(key), None) => {
                        Some([Self::Constant(key.clone()), Self::Field(key)])
                    }
                    _ => None,
                });
                Self::Object(members.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn list(term: &Term) -> Option<Vec<Self>> {
        let Term::BinOp(a, BinaryOp::Comma, b) = term else { return Some(vec![Self::of(term)?]) };
        Some(Self::list(a)?.into_iter().chain(Self::list(b)?).collect())
    }

    fn then(self, next: Self) -> Self {
        if let Self::Input = self { next } else { Self::Pipe([self, next].into()) }
    }

    fn has_paths(&self) -> bool {
        match self {
            Self::Input | Self::Field(_) | Self::Select(_) => true,
            Self::Pipe(pair) => pair.iter().all(Self::has_paths),
            Self::Otherwise(pair) => pair.iter().any(Self::has_paths),
            _ => false,
        }
    }

    /// The output for `input`, if there is one.
    pub fn run(&self, input: &Value) -> Outcome<Option<Value>> {
        macro_rules! output {
            ($part:expr) => {
                match $part.run(input)? {
                    Some(value) => value,
                    None => return Ok(None),
                }
            };
        }
        Ok(Some(match self {
            Self::Input => input.clone(),
            Self::Constant(value) => value.clone(),
            Self::Field(index) => input.clone().index(index)?,
            Self::Pipe(pair) => return pair[1].run(&output!(pair[0])),
            Self::Select(condition) => {
                return Ok(output!(condition).as_bool().then(|| input.clone()));
            }
            Self::Otherwise(pair) => match pair[0].run(input)?.filter(Value::as_bool) {
                Some(value) => value,
                None => output!(pair[1]),
            },
            Self::Logic(stop, pair) => {
                if output!(pair[0]).as_bool() == *stop { *stop } else { output!(pair[1]).as_bool() }
                    .into()
            }
            Self::Compare(op, pair) => op.run(&output!(pair[0]), &output!(pair[1])).into(),
            Self::Arithmetic(op, pair) => op.run(output!(pair[0]), output!(pair[1]))?,
            Self::Call(builtin, argument) => builtin(input.clone(), output!(argument))?,
            Self::Array(items) => {
                items.iter().filter_map(|item| item.run(input).transpose()).collect::<Outcome>()?
            }
            Self::Object(members) => {
                let mut pairs = Vec::with_capacity(members.len());
                for [key, value] in members {
                    pairs.push((output!(key), output!(value)));
                }
                Value::from_map(pairs)?
            }
        }))
    }
}
