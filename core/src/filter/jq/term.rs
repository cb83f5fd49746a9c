//! Builds and inspects the terms of a parsed filter.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{self, BinaryOp};
use jaq_core::path::{Opt, Part, Path};

use super::builtins;

pub type Term<'a> = parse::Term<&'a str>;
pub type Pattern<'a> = parse::Pattern<&'a str>;

/// Builtins that have one output, and take only the values of their arguments, never their paths.
pub const AGGREGATES: [&str; 11] = [
    "map",
    "group_by",
    "sort_by",
    "unique_by",
    "min_by",
    "max_by",
    "any",
    "all",
    "add",
    "_count",
    "_last_or_null",
];

pub fn binary<'a>(left: Term<'a>, op: BinaryOp<&'a str>, right: Term<'a>) -> Term<'a> {
    Term::BinOp(left.into(), op, right.into())
}

pub fn pipe<'a>(left: Term<'a>, right: Term<'a>) -> Term<'a> {
    binary(left, BinaryOp::Pipe(None), right)
}

/// `source as $name | body`
pub fn bind<'a>(source: Term<'a>, name: &'a str, body: Term<'a>) -> Term<'a> {
    binary(source, BinaryOp::Pipe(Some(Pattern::Var(name))), body)
}

/// `[items]`
pub fn array(items: Term<'_>) -> Term<'_> {
    Term::Arr(Some(items.into()))
}

/// `.[]`
pub fn each() -> Term<'static> {
    Term::Path(Term::Id.into(), Path::from(Part::Range(None, None)))
}

/// Whether `term` is certain to have exactly one output, unless it fails.
pub fn is_single(term: &mut Term) -> bool {
    let by_its_parts = match term {
        Term::Arr(_) | Term::BinOp(_, BinaryOp::Update, _) => return true,
        Term::Call(name, _) if AGGREGATES.contains(name) => return true,
        Term::Call(name, args) => builtins::plain(name, args.len()).is_some(),
        Term::Path(_, path) => !path
            .0
            .iter()
            .any(|step| matches!(step, (Part::Range(None, None), _) | (_, Opt::Optional))),
        Term::Recurse | Term::Break(_) | Term::Fold(..) => false,
        Term::BinOp(_, BinaryOp::Comma, _) | Term::TryCatch(_, None) => false,
        _ => true,
    };
    by_its_parts && parts(term).into_iter().all(is_single)
}

/// The terms that `term` is made of.
pub fn parts<'t, 'a>(term: &'t mut Term<'a>) -> Vec<&'t mut Term<'a>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => Vec::new(),
        Term::Str(_, parts) => {
            let terms = parts
                .iter_mut()
                .map(|part| if let StrPart::Term(t) = part { Some(t) } else { None });
            terms.flatten().collect()
        }
        Term::Arr(items) => items.as_deref_mut().into_iter().collect(),
        Term::Obj(members) => {
            members.iter_mut().flat_map(|(k, v)| [k].into_iter().chain(v)).collect()
        }
        Term::Neg(body) | Term::Label(_, body) => vec![body],
        Term::BinOp(left, BinaryOp::Pipe(Some(pattern)), right) => {
            keys(pattern).into_iter().chain([&mut **left, right]).collect()
        }
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, source, pattern, args) => {
            args.iter_mut().chain(keys(pattern)).chain([&mut **source]).collect()
        }
        Term::TryCatch(body, handler) => {
            [&mut **body].into_iter().chain(handler.as_deref_mut()).collect()
        }
        Term::IfThenElse(arms, otherwise) => {
            arms.iter_mut().flat_map(|(a, b)| [a, b]).chain(otherwise.as_deref_mut()).collect()
        }
        Term::Def(defs, body) => {
            defs.iter_mut().map(|def| &mut def.body).chain([&mut **body]).collect()
        }
        Term::Call(_, args) => args.iter_mut().collect(),
        Term::Path(start, path) => {
            let ends = path.0.iter_mut().flat_map(|(part, _)| match part {
                Part::Index(index) => [Some(index), None],
                Part::Range(from, to) => [from.as_mut(), to.as_mut()],
            });
            ends.flatten().chain([&mut **start]).collect()
        }
    }
}

fn keys<'t, 'a>(pattern: &'t mut Pattern<'a>) -> Vec<&'t mut Term<'a>> {
    match pattern {
        Pattern::Var(_) => Vec::new(),
        Pattern::Arr(items) => items.iter_mut().flat_map(keys).collect(),
        Pattern::Obj(members) => members
            .iter_mut()
            .flat_map(|(key, value)| [key].into_iter().chain(keys(value)))
            .collect(),
    }
}

/// The text of a string that interpolates nothing.
pub fn literal(parts: &[StrPart<&str, Term>]) -> Option<String> {
    parts.iter().try_fold(String::new(), |mut text, part| {
        match part {
            StrPart::Str(part) => text.push_str(part),
            StrPart::Char(c) => text.push(*c),
            StrPart::Term(_) => return None,
        }
        Some(text)
    })
}
