//! Sets the names that a filter defines apart from the builtins.
//!
//! After this, a builtin's name always means that builtin, which every rewriting relies on.

use jaq_core::load::Arena;
use jaq_core::load::lex::StrPart;

use super::syntax::line;
use super::term::{Term, parts};

const LOCATION: &str = "$__loc__";

/// The definitions that are in scope: each name, its number of arguments, and what it becomes.
struct Names<'a> {
    scope: Vec<(&'a str, usize, &'a str)>,
    code: &'a str,
    arena: &'a Arena,
}

/// Renames the definitions in `term`, which was parsed from `code`, and fills in `$__loc__`.
pub fn resolve<'a>(term: &mut Term<'a>, code: &'a str, arena: &'a Arena) {
    Names { scope: Vec::new(), code, arena }.visit(term);
}

impl<'a> Names<'a> {
    fn define(&mut self, name: &mut &'a str, arity: usize) {
        // As in jq, the parameter `$x` can also be called as `x`.
        if let Some(bare) = name.strip_prefix('$') {
            return self.scope.push((bare, 0, name));
        }
        let unspellable = self.arena.alloc(format!("{name}'")).as_str();
        self.scope.push((std::mem::replace(name, unspellable), arity, unspellable));
    }

    fn visit(&mut self, term: &mut Term<'a>) {
        match term {
            Term::Def(defs, body) => {
                let outside = self.scope.len();
                for def in defs {
                    self.define(&mut def.name, def.args.len());
                    let without_args = self.scope.len();
                    def.args.iter_mut().for_each(|arg| self.define(arg, 0));
                    self.visit(&mut def.body);
                    self.scope.truncate(without_args);
                }
                self.visit(body);
                return self.scope.truncate(outside);
            }
            Term::Call(name, args) => {
                match self.scope.iter().rfind(|known| (known.0, known.1) == (*name, args.len())) {
                    Some((.., variable)) if variable.starts_with('$') => {
                        *term = Term::Var(variable)
                    }
                    Some((.., renamed)) => *name = renamed,
                    None => {}
                }
            }
            Term::Var(name @ LOCATION) => {
                let line = self.arena.alloc(line(self.code, name).to_string());
                *term = Term::Call("_location", vec![Term::Num(line.as_str())]);
            }
            Term::Obj(members) => {
                for (key, value) in members {
                    if let (Term::Var(LOCATION), None) = (&key, &value) {
                        let name = Term::Str(None, vec![StrPart::Str(&LOCATION[1..])]);
                        *value = Some(std::mem::replace(key, name));
                    }
                }
            }
            _ => {}
        }
        parts(term).into_iter().for_each(|part| self.visit(part));
    }
}
