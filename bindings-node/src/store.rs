//! `read`, `grep` and `cleanup`.

use napi::bindgen_prelude::{AsyncTask, Buffer};
use napi::{Either, Unknown};
use napi_derive::napi;
use outcap::page::{self, GrepOptions, ReadOptions};

use crate::boundary::{Job, enter, later, options, pack, string};

/// A packed page, or the bytes of a whole output.
#[napi]
pub fn read(
    id: Unknown<'_>,
    json: Option<String>,
) -> napi::Result<AsyncTask<Job<Either<String, Buffer>>>> {
    enter(|| {
        let (id, options) = (string("id", id)?, options::<ReadOptions>(json)?);
        Ok(later(move || match options.is_whole() {
            true => Ok(Either::B(page::read_whole(&id, &options)?.into_bytes()?.into())),
            false => pack(&page::read(&id, &options)?).map(Either::A),
        }))
    })
}

/// A packed page of matches.
#[napi]
pub fn grep(
    id: Unknown<'_>,
    pattern: Unknown<'_>,
    json: Option<String>,
) -> napi::Result<AsyncTask<Job<String>>> {
    enter(|| {
        let (id, pattern) = (string("id", id)?, string("pattern", pattern)?);
        let options: GrepOptions = options(json)?;
        Ok(later(move || pack(&page::grep(&id, &pattern, &options)?)))
    })
}

/// What was removed, packed.
#[napi]
pub fn cleanup(json: Option<String>) -> napi::Result<String> {
    enter(|| pack(&outcap::store::cleanup(&options(json)?)?))
}
