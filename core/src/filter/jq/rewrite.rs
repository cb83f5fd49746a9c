//! Rewrites a parsed filter: so that jaq runs it as jq would, and so that it builds fewer arrays.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{self, BinaryOp, Pattern};
use jaq_core::path::{Opt, Part, Path};

pub type Term<'a> = parse::Term<&'a str>;

/// No filter can spell this name, so it hides none of theirs.
const RIGHT: &str = "$!right";

fn binary<'a>(left: Term<'a>, op: BinaryOp<&'a str>, right: Term<'a>) -> Term<'a> {
    Term::BinOp(left.into(), op, right.into())
}

fn pipe<'a>(left: Term<'a>, right: Term<'a>) -> Term<'a> {
    binary(left, BinaryOp::Pipe(None), right)
}

/// `right as $right | body`
fn with_right<'a>(right: Term<'a>, body: Term<'a>) -> Term<'a> {
    binary(right, BinaryOp::Pipe(Some(Pattern::Var(RIGHT))), body)
}

/// Makes `term` and all its parts behave as in jq.
pub fn as_in_jq(term: &mut Term) {
    parts(term).into_iter().for_each(as_in_jq);
    *term = match std::mem::take(term) {
        // jq keeps the last output of an update, or null, where jaq would branch or stop.
        Term::Fold("reduce", source, pattern, mut args) => {
            if let Some(update) = args.get_mut(1) {
                *update = Term::Call("_last_or_null", vec![std::mem::take(update)]);
            }
            Term::Fold("reduce", source, pattern, args)
        }
        Term::BinOp(left, op, right) => operation(*left, op, *right),
        other => other,
    };
}

fn operation<'a>(mut left: Term<'a>, op: BinaryOp<&'a str>, mut right: Term<'a>) -> Term<'a> {
    let modify = |paths, change| Term::Call("_modify", vec![paths, change]);
    let old_and_right = |op| binary(Term::Id, op, Term::Var(RIGHT));
    match op {
        // jq loops over the right side outermost.
        BinaryOp::Math(_) | BinaryOp::Cmp(_) if branches(&mut left) && branches(&mut right) => {
            with_right(right, binary(left, op, Term::Var(RIGHT)))
        }
        // jaq updates as it walks, which is quicker. jq finds all the paths first. Only for a plain
        // path is that certain to be the same.
        _ if is_plain_path(&left) => binary(left, op, right),
        BinaryOp::Update => modify(left, right),
        BinaryOp::Assign => with_right(right, modify(left, Term::Var(RIGHT))),
        BinaryOp::UpdateAlt => with_right(right, modify(left, old_and_right(BinaryOp::Alt))),
        BinaryOp::UpdateMath(op) => {
            with_right(right, modify(left, old_and_right(BinaryOp::Math(op))))
        }
        _ => binary(left, op, right),
    }
}

/// Whether `term` is like `.a[0][$key][]`. jaq would make a missing `.a` on its way to `.a[]?`.
fn is_plain_path(term: &Term) -> bool {
    let Term::Path(start, path) = term else { return false };
    matches!(**start, Term::Id) && path.0.iter().all(|(_, opt)| matches!(opt, Opt::Essential))
}

/// Whether `term` plainly has several outputs.
fn branches(term: &mut Term) -> bool {
    match term {
        Term::BinOp(_, BinaryOp::Comma, _) | Term::Call("range", _) | Term::Recurse => true,
        Term::Path(_, path)
            if path.0.iter().any(|part| matches!(part.0, Part::Range(None, None))) =>
        {
            true
        }
        Term::Arr(_) | Term::Call(..) | Term::Fold(..) => false,
        _ => parts(term).into_iter().any(branches),
    }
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
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, source, _, args) => args.iter_mut().chain([&mut **source]).collect(),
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

/// Joins the first stages of a pipeline where an array is built only to be taken apart, as in
/// `map(f) | map(g) | length`. The flag says that the term now gives the elements of the filter's
/// one output, an array.
pub fn streamed(term: Term<'_>) -> (Term<'_>, bool) {
    let (first, mut rest) = split(term);
    let mut elements = match array_of(first) {
        Ok(elements) => elements,
        Err(first) => return (rest.into_iter().fold(first, pipe), false),
    };
    while let Some(tail) = rest {
        let next;
        (next, rest) = split(tail);
        let joined = match next {
            Term::Call("map", mut args) if args.len() == 1 => {
                elements = pipe(elements, args.remove(0));
                continue;
            }
            Term::Call("length", args) if args.is_empty() => Term::Call("_count", vec![elements]),
            Term::Call("add", args) if args.is_empty() => Term::Call("add", vec![elements]),
            Term::Path(start, Path(parts))
                if matches!((&*start, &parts[..]), (Term::Id, [(Part::Range(None, None), _)])) =>
            {
                elements
            }
            next => pipe(Term::Arr(Some(elements.into())), next),
        };
        return (rest.into_iter().fold(joined, pipe), false);
    }
    (elements, true)
}

fn split(term: Term<'_>) -> (Term<'_>, Option<Term<'_>>) {
    match term {
        Term::BinOp(first, BinaryOp::Pipe(None), rest) => (*first, Some(*rest)),
        last => (last, None),
    }
}

/// What `term` collects into an array, or else `term` itself.
fn array_of(term: Term<'_>) -> Result<Term<'_>, Term<'_>> {
    match term {
        Term::Arr(Some(elements)) => Ok(*elements),
        Term::Call("map", mut args) if args.len() == 1 => {
            let each = Path(vec![(Part::Range(None, None), Opt::Essential)]);
            Ok(pipe(Term::Path(Term::Id.into(), each), args.remove(0)))
        }
        other => Err(other),
    }
}
