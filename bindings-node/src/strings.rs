//! Strings on their way to JavaScript. V8's own conversion from UTF-8 is several times slower than
//! the ones here, and a long result is handed over and not copied.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use napi::bindgen_prelude::FromNapiValue;
use napi::{Env, JsString, Result, check_status, sys};
use outcap::sys::memory::reserve;

/// Shorter strings are cheaper to copy than to track.
const LONG: usize = 512 << 10;
/// V8 refuses longer strings, and a refused one would never be freed.
const MAX_UNITS: usize = (1 << 29) - 24;

/// `text` as a JavaScript string.
pub fn to_js<'env>(env: &'env Env, text: &str) -> Result<JsString<'env>> {
    if text.is_ascii() {
        return env.create_string_latin1(text);
    }
    let mut wide = Wide::new(text.len());
    wide.push(text);
    wide.into_js(env)
}

/// A JavaScript string that is built in pieces, as UTF-16.
pub struct Wide {
    units: Vec<u16>,
    /// About how many bytes are still to come.
    expected: usize,
}

impl Wide {
    /// An empty string that will be given about `expected` bytes.
    pub fn new(expected: usize) -> Self {
        Self { units: Vec::new(), expected }
    }

    /// Appends `text`.
    pub fn push(&mut self, mut text: &str) {
        // A piece at a time, so that the zeros are still in the cache when they are overwritten.
        while !text.is_empty() {
            let (piece, start) = (&text[..text.floor_char_boundary(16 << 10)], self.units.len());
            self.units.resize(start + piece.len(), 0);
            let len = encoding_rs::mem::convert_str_to_utf16(piece, &mut self.units[start..]);
            self.units.truncate(start + len);
            text = &text[piece.len()..];
            // The first piece tells how many units a byte makes.
            let rest = std::mem::take(&mut self.expected).saturating_sub(piece.len());
            if rest > 0 {
                reserve(&mut self.units, rest * len / piece.len() + piece.len());
            }
        }
    }

    /// The finished string.
    pub fn into_js(self, env: &Env) -> Result<JsString<'_>> {
        hand_over(env, self.units, c"node_api_create_external_string_utf16")
            .unwrap_or_else(|units| env.create_string_utf16(units))
    }
}

/// [`to_js`] for a string that is no longer needed.
pub fn into_js(env: &Env, text: String) -> Result<JsString<'_>> {
    if text.len() < LONG || !text.is_ascii() {
        return to_js(env, &text);
    }
    hand_over(env, text.into_bytes(), c"node_api_create_external_string_latin1")
        .unwrap_or_else(|bytes| env.create_string_latin1(bytes))
}

/// Makes a string that owns `units`. They come back if they are few, or if Node is older than 20.4
/// and so lacks the function `name`, which is why that is looked up here and not linked.
fn hand_over<'env, T>(
    env: &'env Env,
    units: Vec<T>,
    name: &CStr,
) -> std::result::Result<Result<JsString<'env>>, Vec<T>> {
    type Create<T> = unsafe extern "C" fn(
        sys::napi_env,
        *const T,
        usize,
        sys::napi_finalize,
        *mut c_void,
        *mut sys::napi_value,
        *mut bool,
    ) -> sys::napi_status;
    unsafe extern "C" fn free<T>(_: sys::napi_env, _: *mut c_void, units: *mut c_void) {
        // SAFETY: this is the box made below, and Node calls this once, after the string's last use.
        drop(unsafe { Box::from_raw(units.cast::<Box<[T]>>()) });
    }
    if !(LONG..MAX_UNITS).contains(&units.len()) {
        return Err(units);
    }
    // SAFETY: `name` is a C string, and Node-API gives both such functions this signature.
    let create: Option<Create<T>> =
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())) };
    let Some(create) = create else { return Err(units) };
    let units = Box::new(units.into_boxed_slice());
    let (data, len, mut value) = (units.as_ptr(), units.len(), null_mut());
    let owner = Box::into_raw(units).cast();
    // SAFETY: the units live, unchanged, until `free` is called with their owner.
    let status =
        unsafe { create(env.raw(), data, len, Some(free::<T>), owner, &mut value, &mut false) };
    // SAFETY: on success `value` is a string of this call.
    Ok(check_status!(status).and_then(|()| unsafe { JsString::from_napi_value(env.raw(), value) }))
}
