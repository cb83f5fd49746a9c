//! Parses a filter, with the forms that jq has and jaq's parser lacks, and says where it is wrong.

use jaq_core::load::Arena;
use jaq_core::load::lex::{self, Lexer, StrPart, Tok};
use jaq_core::load::parse::{Expect, Parser};

use super::term::{Term, literal};
use crate::error::{Error, Result, codes};

type Token<'a> = lex::Token<&'a str>;

/// `p ?// q` is parsed as the array pattern of this variable, `p` and `q`.
pub const ALTERNATIVES: &str = "$?//";

/// The term, and the text that its names are slices of.
pub fn parse<'a>(code: &'a str, arena: &'a Arena) -> Result<(Term<'a>, &'a str)> {
    refuse_shell_words(code.trim())?;
    let (mut tokens, code) = lex(code, arena)?;
    if tokens.is_empty() {
        return Ok((Term::Id, code));
    }
    mend(&mut tokens, code, false);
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
        && let Some(text) = literal(parts)
        && (text.starts_with(['.', '[', '{'])
            || text.contains(['(', '|'])
            || ["length", "keys"].contains(&&*text))
    {
        return Err(codes::quoted_filter(text));
    }
    Ok((term, code))
}

/// A model may pass what it would type at a shell.
fn refuse_shell_words(code: &str) -> Result<()> {
    for quote in ['\'', '`'] {
        if let Some(inside) = code.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            return Err(codes::quoted_filter(inside.trim_matches(quote).trim()));
        }
    }
    match code.split_once(' ') {
        Some(("jq" | "-r" | "-c" | "-s" | "--raw-output" | "--arg", _)) => {
            Err(invalid(code, code, "give the filter alone, without jq or its flags"))
        }
        _ => Ok(()),
    }
}

fn lex<'a>(mut code: &'a str, arena: &'a Arena) -> Result<(Vec<Token<'a>>, &'a str)> {
    let mut respelt = None;
    loop {
        let text = respelt.as_deref().unwrap_or(code);
        let Err(errors) = Lexer::new(text).lex() else { break };
        let (expected, at) = &errors[0];
        respelt =
            Some(respell(text, expected, offset(text, at)).ok_or_else(
                || match at.starts_with('\'') {
                    true => invalid(text, at, "strings take double quotes"),
                    false => invalid(text, at, &format!("expected {}", expected.as_str())),
                },
            )?);
    }
    if let Some(respelt) = respelt {
        code = arena.alloc(respelt);
    }
    Ok((Lexer::new(code).lex().unwrap_or_default(), code))
}

/// Writes `1.` or an escaped surrogate pair, where the lexer stopped, in a way that it takes.
fn respell(code: &str, expected: &lex::Expect<&str>, at: usize) -> Option<String> {
    let (before, after) = code.split_at(at);
    match expected {
        lex::Expect::Digit if !after.starts_with(char::is_alphabetic) => {
            Some(format!("{} {after}", before.strip_suffix('.')?))
        }
        lex::Expect::Unicode => {
            let pair = format!("\"\\u{}\"", after.get(..10)?);
            let character: char = serde_json::from_str(&pair).ok()?;
            Some(format!("{}{character}{}", before.strip_suffix("\\u")?, &after[10..]))
        }
        _ => None,
    }
}

/// Turns `.5`, and in patterns `?//` and `{$key: pattern}`, into tokens that the parser takes.
fn mend<'a>(tokens: &mut Vec<Token<'a>>, code: &'a str, in_pattern: bool) {
    let symbol = |text| lex::Token(text, Tok::Sym);
    let mut at = 0;
    while at < tokens.len() {
        let after_as = at > 0 && tokens[at - 1].0 == "as";
        match tokens[at..] {
            [lex::Token(dot @ ".", _), lex::Token(digits, Tok::Num), ..]
                if offset(code, dot) + 1 == offset(code, digits) =>
            {
                let number = &code[offset(code, dot)..][..digits.len() + 1];
                tokens.splice(at..at + 2, [lex::Token(number, Tok::Num)]);
            }
            [lex::Token(name, Tok::Var), lex::Token(":", _), ..] if in_pattern => {
                tokens.splice(at + 1..at + 1, [symbol(","), lex::Token(&name[1..], Tok::Word)]);
            }
            [_, lex::Token("?", _), lex::Token("//", _), _, ..] if after_as => {
                let mut all = vec![lex::Token(ALTERNATIVES, Tok::Var), symbol(",")];
                all.push(tokens.remove(at));
                while let [lex::Token("?", _), lex::Token("//", _), _, ..] = tokens[at..] {
                    all.extend([symbol(",")].into_iter().chain(tokens.drain(at..at + 3).skip(2)));
                }
                all.push(symbol("]"));
                tokens.insert(at, lex::Token("[", Tok::Block(all)));
            }
            _ => {}
        }
        let lex::Token(text, kind) = &mut tokens[at];
        match kind {
            Tok::Block(inner) => {
                mend(inner, code, (in_pattern || after_as) && !text.starts_with('('));
            }
            Tok::Str(parts) => {
                for part in parts {
                    if let StrPart::Term(lex::Token(_, Tok::Block(inner))) = part {
                        mend(inner, code, false);
                    }
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// Where `part` starts in `code`, or the end if it is no slice of it.
pub fn offset(code: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(code.as_ptr().addr()).min(code.len())
}

/// The number of the line that holds `part`.
pub fn line(code: &str, part: &str) -> usize {
    code[..offset(code, part)].matches('\n').count() + 1
}

/// An error at `part`, which is a slice of `code`.
pub fn invalid(code: &str, part: &str, reason: &str) -> Error {
    let at = offset(code, part);
    let column = code[..at].chars().rev().take_while(|&c| c != '\n').count() + 1;
    let near =
        &code[code.floor_char_boundary(at.saturating_sub(12))..code.floor_char_boundary(at + 20)];
    codes::invalid_filter(reason, line(code, part), column, near.trim())
}
