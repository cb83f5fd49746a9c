//! `clean`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ptr::null_mut;

use napi::bindgen_prelude::{FnArgs, FromNapiValue, Function};
use napi::{Env, JsString, JsValue, Result, Unknown, check_status, sys};
use napi_derive::napi;
use outcap::sys::vector::from_utf16;
use outcap::text::{self, CleanOptions, Cleaner};

use crate::boundary::{enter, options, to_js, with_bytes};
use crate::strings::Builder;

/// How many units of a string are read at once. A copy of the whole would cost more than cleaning.
const PIECE: usize = 16 << 10;

/// Gives a part of a string, which Node-API cannot.
type Slice<'a> = Function<'a, FnArgs<(Unknown<'a>, u32, u32)>, Unknown<'a>>;

/// Room for one piece of a string, in both forms.
struct Reader {
    units: Vec<u16>,
    text: String,
}

thread_local! {
    static READER: RefCell<Reader> =
        RefCell::new(Reader { units: vec![0; PIECE + 1], text: String::new() });
}

impl Reader {
    /// Takes the first piece of a string, and gives its length. V8 copies its units several times
    /// faster than it converts them to UTF-8.
    fn load(&mut self, env: &Env, string: Unknown<'_>) -> Option<usize> {
        let (units, size, mut len) = (self.units.as_mut_ptr(), self.units.len(), 0);
        // SAFETY: the buffer has `size` units.
        let status = unsafe {
            sys::napi_get_value_string_utf16(env.raw(), string.raw(), units, size, &mut len)
        };
        (status == sys::Status::napi_ok).then_some(len)
    }

    /// The first `len` units as text, with U+FFFD for each lone surrogate.
    fn text(&mut self, len: usize) -> &str {
        self.text.clear();
        from_utf16(&self.units[..len], &mut self.text);
        &self.text
    }

    /// Whether `text` has lost nothing of the `len` units that it was made from.
    fn is_exact(text: &str, len: usize) -> bool {
        text.len() == len || !text.contains(char::REPLACEMENT_CHARACTER)
    }

    /// Gives `take` each piece of `string` and its length in units, until it returns false. Says
    /// whether it took them all.
    fn each<'a>(
        &mut self,
        env: &Env,
        (string, slice): (Unknown<'a>, &Slice<'a>),
        mut take: impl FnMut(&str, usize) -> Result<bool>,
    ) -> Result<bool> {
        let mut at = 0;
        loop {
            let piece = slice.call((string, at as u32, (at + PIECE) as u32).into())?;
            let loaded = self.load(env, piece).unwrap_or(0);
            // The first half of a pair waits for the second.
            let is_cut = loaded == PIECE && (0xd800..0xdc00).contains(&self.units[PIECE - 1]);
            let len = loaded - usize::from(is_cut);
            let goes_on = take(self.text(len), len)?;
            if !goes_on || loaded < PIECE {
                return Ok(goes_on);
            }
            at += len;
        }
    }
}

/// The text that a person would have seen. A string that needs no cleaning is itself the result.
#[napi(catch_unwind)]
pub fn clean<'env>(
    env: &'env Env,
    input: Unknown<'env>,
    json: Option<String>,
    slice: Unknown<'env>,
) -> Result<Unknown<'env>> {
    let options: CleanOptions = enter(|| options(json))?;
    READER.with_borrow_mut(|reader| {
        let cleaned = match reader.load(env, input) {
            Some(len @ ..PIECE) => {
                let text = reader.text(len);
                match enter(|| text::clean_text(text, &options))? {
                    Cow::Borrowed(_) if Reader::is_exact(text, len) => None,
                    cleaned => Some(to_js(env, &cleaned)?),
                }
            }
            Some(_) => clean_long(env, reader, (input, &Slice::from_unknown(slice)?), &options)?,
            None => {
                let cleaned = enter(|| with_bytes("text", input, |it| text::clean(&it, &options)))?;
                Some(to_js(env, &cleaned)?)
            }
        };
        Ok(cleaned.map_or(input, |text| text.to_unknown()))
    })
}

/// `None` if nothing changes.
fn clean_long<'env>(
    env: &'env Env,
    reader: &mut Reader,
    input: (Unknown<'env>, &Slice<'env>),
    options: &CleanOptions,
) -> Result<Option<JsString<'env>>> {
    let is_clean =
        |text: &str, len| Ok(text::is_clean(text, options) && Reader::is_exact(text, len));
    if reader.each(env, input, is_clean)? {
        return Ok(None);
    }
    let mut len = 0;
    // SAFETY: without a buffer, this only gives the length.
    check_status!(unsafe {
        sys::napi_get_value_string_utf16(env.raw(), input.0.raw(), null_mut(), 0, &mut len)
    })?;
    let mut cleaner = enter(|| Cleaner::new(options, true))?;
    let (mut cleaned, mut result) = (String::new(), Builder::new(len));
    let mut step = |work: &dyn Fn(&mut Cleaner, &mut String)| {
        enter(|| {
            cleaned.clear();
            work(&mut cleaner, &mut cleaned);
            result.push(&cleaned);
            Ok(true)
        })
    };
    reader.each(env, input, |text, _| step(&|cleaner, out| cleaner.feed_text(text, out)))?;
    step(&Cleaner::finish)?;
    result.into_js(env).map(Some)
}
