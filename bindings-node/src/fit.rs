//! `fit`, `fitAsync` and the writer behind streamed input.

use std::borrow::Cow;

use napi::bindgen_prelude::{AsyncTask, Object};
use napi::{Env, JsString, Unknown, ValueType};
use napi_derive::napi;
use outcap::error::codes;
use outcap::fit::{FitOptions, Fitter, Input, RecordWriter, Reply};

use crate::boundary::{Job, enter, later, options, pack, string, to_js, with_bytes};
use crate::run::on_own_thread;

fn request(
    data: &Unknown<'_>,
    is_json: bool,
    json: Option<String>,
) -> outcap::Result<(Input, FitOptions)> {
    let mut options: FitOptions = options(json)?;
    // A string has been decoded already.
    if options.clean.encoding.is_some()
        && data.get_type().is_ok_and(|kind| kind == ValueType::String)
    {
        options.clean.encoding = None;
    }
    Ok((if is_json { Input::Json } else { Input::Text }, options))
}

/// Fits text, bytes or JSON text.
#[napi]
pub fn fit<'env>(
    env: &'env Env,
    data: Unknown<'_>,
    is_json: bool,
    json: Option<String>,
) -> napi::Result<JsString<'env>> {
    let packed = enter(|| {
        let (input, options) = request(&data, is_json, json)?;
        with_bytes("data", data, |data| pack(&outcap::fit::fit(input, &data, &options)?))
    })?;
    to_js(env, &packed)
}

/// [`fit`], off the event loop.
#[napi]
pub fn fit_async(
    data: Unknown<'_>,
    is_json: bool,
    json: Option<String>,
) -> napi::Result<AsyncTask<Job<String>>> {
    enter(|| {
        let (input, options) = request(&data, is_json, json)?;
        // A copy, since the caller may change or detach the buffer meanwhile.
        let data = with_bytes("data", data, |data| Ok(Cow::into_owned(data)))?;
        Ok(later(move || pack(&outcap::fit::fit(input, &data, &options)?)))
    })
}

/// Throws the error for data that only `fitAsync` can wait for.
#[napi]
pub fn refuse_async() -> napi::Result<()> {
    enter(|| Err(codes::async_input("fitAsync")))
}

enum Sink {
    Records(Box<RecordWriter>),
    Text(Fitter),
}

/// A reply whose data comes in pieces.
#[napi]
pub struct Writer(Option<Sink>);

#[napi]
impl Writer {
    /// Starts on text, or else on records.
    #[napi(constructor)]
    pub fn new(is_text: bool, json: Option<String>) -> napi::Result<Self> {
        enter(|| {
            let options = options(json)?;
            Ok(Self(Some(match is_text {
                true => Sink::Text(Fitter::new(Input::Text, &options)?),
                false => Sink::Records(RecordWriter::new(&options)?.into()),
            })))
        })
    }

    /// Takes a piece of the text, or a JSON array of records.
    #[napi]
    pub fn push(&mut self, piece: Unknown<'_>) -> napi::Result<()> {
        enter(|| match self.0.as_mut().ok_or_else(codes::writer_closed)? {
            Sink::Records(writer) => writer.write_all(string("records", piece)?.into()),
            Sink::Text(fitter) => with_bytes("chunk", piece, |bytes| fitter.push(&bytes)),
        })
    }

    /// The packed reply.
    #[napi]
    pub fn finish(&mut self) -> napi::Result<String> {
        enter(|| pack(&finish(self.0.take())?))
    }

    /// A promise of the packed reply.
    #[napi]
    pub fn finish_async<'env>(&mut self, env: &'env Env) -> napi::Result<Object<'env>> {
        let sink = self.0.take();
        on_own_thread(env, move || pack(&finish(sink)?))
    }

    /// Discards what has not been finished, without waiting for the garbage collector.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }
}

fn finish(sink: Option<Sink>) -> outcap::Result<Reply> {
    match sink.ok_or_else(codes::writer_closed)? {
        Sink::Records(writer) => writer.finish(),
        Sink::Text(fitter) => fitter.finish(),
    }
}
