//! Rewrites a parsed filter so that jaq runs it as jq would.

use jaq_core::load::Arena;
use jaq_core::load::parse::BinaryOp;
use jaq_core::path::{Opt, Part};

use super::syntax::ALTERNATIVES;
use super::term::{Pattern, Term, array, binary, bind, each, is_single, parts, pipe};

// No filter can spell these names, so they hide none of theirs.
const VALUE: &str = "$!value";
const INPUT: &str = "$!input";

/// Makes `term` and all its parts behave as in jq.
pub fn as_in_jq<'a>(term: &mut Term<'a>, arena: &'a Arena) {
    parts(term).into_iter().for_each(|part| as_in_jq(part, arena));
    let outer_loops = take_later_generators(term, arena);
    let rewritten = match std::mem::take(term) {
        Term::Fold(name, source, pattern, args) => fold(name, *source, pattern, args),
        Term::BinOp(source, BinaryOp::Pipe(Some(pattern)), body) => {
            destructure(*source, pattern, *body)
        }
        Term::BinOp(left, op, right) => assignment(*left, op, *right),
        other => other,
    };
    *term =
        outer_loops.into_iter().fold(rewritten, |body, (name, source)| bind(source, name, body));
}

/// Where an operator, a string or a path has several generators, jq loops over the last outermost
/// and jaq over the first. This puts a variable in the place of each but the first, and gives them.
fn take_later_generators<'a>(term: &mut Term<'a>, arena: &'a Arena) -> Vec<(&'a str, Term<'a>)> {
    // `None` is the `[]` of a path.
    let operands: Vec<Option<&mut Term>> = match term {
        Term::BinOp(_, BinaryOp::Math(_) | BinaryOp::Cmp(_), _) | Term::Str(..) => {
            parts(term).into_iter().map(Some).collect()
        }
        Term::Path(start, path) => {
            let steps = path.0.iter_mut().filter_map(|(part, _)| match part {
                Part::Index(index) => Some(Some(index)),
                Part::Range(None, None) => Some(None),
                Part::Range(..) => None,
            });
            [Some(&mut **start)].into_iter().chain(steps).collect()
        }
        _ => return Vec::new(),
    };
    let generators = operands.into_iter().filter_map(|mut operand| {
        (!operand.as_deref_mut().is_some_and(is_single)).then_some(operand)
    });
    let taken = generators.skip(1).flatten().enumerate().map(|(index, generator)| {
        let name = arena.alloc(format!("$!{index}")).as_str();
        (name, std::mem::replace(generator, Term::Var(name)))
    });
    taken.collect()
}

/// The state of jq's `reduce` and `foreach` is the last output of the update, or null. jaq would
/// branch or stop.
fn fold<'a>(
    name: &'a str,
    mut source: Term<'a>,
    mut pattern: Pattern<'a>,
    mut args: Vec<Term<'a>>,
) -> Term<'a> {
    if alternatives(&pattern).is_some() {
        let names = variables(&pattern);
        let values = names.iter().map(|name| Term::Var(*name));
        let values = values.reduce(|a, b| binary(a, BinaryOp::Comma, b)).unwrap_or_default();
        source = destructure(source, pattern, array(values));
        pattern = Pattern::Arr(names.into_iter().map(Pattern::Var).collect());
    }
    if let [start, update, rest @ ..] = &mut args[..] {
        if name == "reduce" || is_single(update) {
            *update = Term::Call("_last_or_null", vec![std::mem::take(update)]);
        } else {
            // Every output is extracted, so the state becomes the array of them.
            *start = pipe(std::mem::take(start), array(Term::Id));
            *update = array(pipe(Term::Call("last", Vec::new()), std::mem::take(update)));
            match rest {
                [extract, ..] => *extract = pipe(each(), std::mem::take(extract)),
                [] => args.push(each()),
            }
        }
    }
    Term::Fold(name, source.into(), pattern, args)
}

/// `source as p ?// q | body` moves on to the next pattern after an error. Every pattern's variables
/// are there each time.
fn destructure<'a>(source: Term<'a>, pattern: Pattern<'a>, body: Term<'a>) -> Term<'a> {
    let Some(patterns) = alternatives(&pattern) else {
        return binary(source, BinaryOp::Pipe(Some(pattern)), body);
    };
    let attempts = patterns.iter().rev().map(|pattern| {
        binary(Term::Var(VALUE), BinaryOp::Pipe(Some(pattern.clone())), body.clone())
    });
    let attempts = attempts.reduce(|next, attempt| {
        Term::TryCatch(attempt.into(), Some(pipe(Term::Var(INPUT), next).into()))
    });
    let unset = |body, name| bind(Term::Call("null", Vec::new()), name, body);
    let body = variables(&pattern).into_iter().fold(attempts.unwrap_or_default(), unset);
    bind(source, VALUE, bind(Term::Id, INPUT, body))
}

fn alternatives<'p, 'a>(pattern: &'p Pattern<'a>) -> Option<&'p [Pattern<'a>]> {
    let Pattern::Arr(items) = pattern else { return None };
    if let [Pattern::Var(ALTERNATIVES), rest @ ..] = &items[..] { Some(rest) } else { None }
}

fn variables<'a>(pattern: &Pattern<'a>) -> Vec<&'a str> {
    match pattern {
        Pattern::Var(ALTERNATIVES) => Vec::new(),
        Pattern::Var(name) => vec![name],
        Pattern::Arr(items) => items.iter().flat_map(variables).collect(),
        Pattern::Obj(members) => members.iter().flat_map(|member| variables(&member.1)).collect(),
    }
}

/// jq finds all the paths first. jaq updates as it walks, which is quicker, so that stays wherever
/// it is certain to be the same.
fn assignment<'a>(left: Term<'a>, op: BinaryOp<&'a str>, mut right: Term<'a>) -> Term<'a> {
    let modify = |paths, change| Term::Call("_modify", vec![paths, change]);
    let old_and_new = |op| binary(Term::Id, op, Term::Var(VALUE));
    match (op, plain_steps(&left)) {
        // To delete `.a.b`, jaq would make a missing `.a`.
        (BinaryOp::Update, Some(2..)) if !is_single(&mut right) => modify(left, right),
        (op, Some(_)) => binary(left, op, right),
        (BinaryOp::Update, _) => modify(left, right),
        (BinaryOp::Assign, _) => bind(right, VALUE, modify(left, Term::Var(VALUE))),
        (BinaryOp::UpdateAlt, _) => bind(right, VALUE, modify(left, old_and_new(BinaryOp::Alt))),
        (BinaryOp::UpdateMath(op), _) => {
            bind(right, VALUE, modify(left, old_and_new(BinaryOp::Math(op))))
        }
        (op, _) => binary(left, op, right),
    }
}

/// The length of a path like `.a[0][$key][]`. jaq would make a missing `.a` on its way to `.a[]?`.
fn plain_steps(term: &Term) -> Option<usize> {
    let Term::Path(start, path) = term else { return None };
    let essential = path.0.iter().all(|(_, opt)| matches!(opt, Opt::Essential));
    (matches!(**start, Term::Id) && essential).then_some(path.0.len())
}
