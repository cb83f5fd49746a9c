//! `capture` and `protectStdout`. lib/hooks.js brings the writes here.

use std::os::fd::IntoRawFd;

use napi::bindgen_prelude::{Buffer, ObjectFinalize};
use napi::{Env, Unknown, ValueType};
use napi_derive::napi;
use outcap::error::codes;
use outcap::options::{OptionSet, Spelling};
use outcap::prints::{self, Outcome, Warning};
use outcap::sys::redirect;
use outcap::sys::stream::Stream;

use crate::boundary::{enter, options, pack, with_bytes};

fn stream(index: u32) -> Stream {
    if index == 0 { Stream::Stdout } else { Stream::Stderr }
}

/// One capture. It ends if this handle goes, as when its Worker is terminated.
#[napi(custom_finalize)]
pub struct Prints {
    inner: prints::Prints,
    /// What the garbage collector has been told that this holds.
    reported: i64,
}

#[napi]
impl Prints {
    /// Starts a capture of `work`, inside `parent`.
    #[napi(constructor)]
    pub fn new(
        work: Unknown<'_>,
        json: Option<String>,
        parent: Option<&Prints>,
    ) -> napi::Result<Self> {
        enter(|| {
            if !work.get_type().is_ok_and(|kind| kind == ValueType::Function) {
                return Err(codes::invalid_argument("fn", "a function"));
            }
            let inner = prints::Prints::start(options(json)?, parent.map(|parent| &parent.inner))?;
            Ok(Self { inner, reported: 0 })
        })
    }

    /// One bit for each stream whose writes may be gathered.
    #[napi]
    pub fn may_batch(&self) -> u32 {
        (0..2).map(|index| u32::from(self.inner.may_batch(stream(index))) << index).sum()
    }

    /// Whether this capture, or one around it, takes warnings.
    #[napi]
    pub fn takes_warnings(&self) -> bool {
        self.inner.takes(Stream::Stderr)
    }

    /// Whether nothing at all was taken in.
    #[napi]
    pub fn is_empty(&self) -> napi::Result<bool> {
        enter(|| Ok(self.inner.printed()?.size() == 0))
    }

    /// Takes a write, and gives what is left to show.
    #[napi]
    pub fn write(&self, index: u32, data: Unknown<'_>) -> napi::Result<Option<Buffer>> {
        let is_text = data.get_type()? == ValueType::String;
        enter(|| {
            with_bytes("chunk", data, |bytes| {
                let text = is_text.then(|| str::from_utf8(&bytes).ok()).flatten();
                let chunk = text.map_or_else(|| bytes[..].into(), Into::into);
                Ok(self.inner.write(stream(index), chunk).map(|left| left.into_owned().into()))
            })
        })
    }

    /// Takes a warning, and gives what is left to show.
    #[napi]
    pub fn warn(&self, kind: String, message: String) -> napi::Result<Option<Buffer>> {
        enter(|| Ok(self.inner.warn(Warning { kind, message }).map(Into::into)))
    }

    /// Ends the capture, and gives what is left to show of each stream, if anything is.
    #[napi]
    pub fn finish(&mut self, env: Env) -> napi::Result<Option<Vec<Buffer>>> {
        let printed = enter(|| Ok(self.inner.finish()))?;
        let size = printed.size() as i64;
        env.adjust_external_memory(size - std::mem::replace(&mut self.reported, size))?;
        let unshown = Stream::BOTH.map(|stream| printed.unshown(stream));
        let any = unshown.iter().any(|bytes| !bytes.is_empty());
        Ok(any.then(|| unshown.map(|bytes| bytes.to_vec().into()).into()))
    }

    /// One stream, cleaned.
    #[napi]
    pub fn stream(&self, index: u32) -> napi::Result<String> {
        enter(|| self.inner.printed()?.stream(stream(index)))
    }

    /// The warnings, as JSON.
    #[napi]
    pub fn warnings(&self) -> napi::Result<String> {
        enter(|| Ok(self.inner.printed()?.warnings_json()))
    }

    /// The JSON of a value or an error, masked, for `JSON.parse`.
    #[napi]
    pub fn masked(&self, json: String) -> napi::Result<String> {
        enter(|| outcap::json::quote_unsafe_integers(&self.inner.printed()?.mask_json(&json)))
    }

    /// The text form.
    #[napi]
    pub fn text(&self, success: bool, words: Vec<String>) -> napi::Result<String> {
        enter(|| self.inner.printed()?.to_text(&Outcome::from_words(success, words)))
    }

    /// The packed reply.
    #[napi]
    pub fn fit(
        &self,
        success: bool,
        words: Vec<String>,
        json: Option<String>,
    ) -> napi::Result<String> {
        enter(|| {
            let printed = self.inner.printed()?;
            let options =
                printed.options().with_json(&json.unwrap_or_default(), Spelling::Camel)?;
            pack(&printed.fit(&Outcome::from_words(success, words), options)?)
        })
    }
}

impl ObjectFinalize for Prints {
    fn finalize(self, env: Env) -> napi::Result<()> {
        _ = env.adjust_external_memory(-self.reported);
        Ok(())
    }
}

/// A descriptor for the protocol, which the caller owns.
#[napi]
pub fn protect_stdout() -> napi::Result<i32> {
    enter(|| {
        let copy = redirect::copy(prints::protect_stdout()?);
        Ok(copy.map_err(|error| codes::capture_failed(error.to_string()))?.into_raw_fd())
    })
}
