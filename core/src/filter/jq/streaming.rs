//! Rewrites a filter so that it builds fewer arrays, and so takes flat memory.

use jaq_core::load::parse::BinaryOp;
use jaq_core::path::{Part, Path};

use super::term::{Pattern, Term, array, each, is_single, pipe};

/// Joins the first stages of a pipeline where an array is built only to be taken apart, as in
/// `map(f) | map(g) | length`. Says whether the term now gives the elements of the filter's one
/// output, an array.
pub fn streamed(term: &mut Term) -> bool {
    match term {
        Term::Def(_, body) => streamed(body),
        Term::BinOp(source, BinaryOp::Pipe(Some(Pattern::Var(_))), body) => {
            is_single(source) && streamed(body)
        }
        _ => {
            let gives_elements;
            (*term, gives_elements) = joined(std::mem::take(term));
            gives_elements
        }
    }
}

fn joined(term: Term<'_>) -> (Term<'_>, bool) {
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
            next => pipe(array(elements), next),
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
        Term::Call("map", mut args) if args.len() == 1 => Ok(pipe(each(), args.remove(0))),
        other => Err(other),
    }
}
