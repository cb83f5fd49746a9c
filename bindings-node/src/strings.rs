//! Strings on their way to JavaScript. V8's own conversion from UTF-8 is several times slower than
//! the ones here, and a long result is handed over and not copied.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use napi::bindgen_prelude::FromNapiValue;
use napi::{Env, JsString, Result, check_status, sys};
use outcap::sys::memory::reserve;
use outcap::sys::vector::to_utf16;

/// Shorter strings are copied, since V8 frees its own young strings sooner than those it is handed.
const LONG: usize = 2 << 20;
/// V8 refuses longer strings, and a refused one would never be freed.
const MAX_UNITS: usize = (1 << 29) - 24;
/// How much is converted at once, so that it stays in the processor's cache.
const PIECE: usize = 16 << 10;
/// What a conversion may write past its end.
const SLACK: usize = 32;

/// `text` as a JavaScript string.
pub fn to_js<'env>(env: &'env Env, text: &str) -> Result<JsString<'env>> {
    if text.is_ascii() {
        return env.create_string_latin1(text);
    }
    let mut builder = Builder::Wide(Units::new(text.len() + SLACK));
    builder.push(text);
    builder.into_js(env)
}

/// [`to_js`] for a string that is no longer needed.
pub fn into_js(env: &Env, text: String) -> Result<JsString<'_>> {
    if text.len() < LONG || !text.is_ascii() {
        return to_js(env, &text);
    }
    Builder::Narrow(Units { units: text.into_bytes(), ready: 0 }).into_js(env)
}

/// A JavaScript string that is built in pieces.
pub enum Builder {
    /// ASCII so far.
    Narrow(Units<u8>),
    Wide(Units<u16>),
}

impl Builder {
    /// An empty string that will be given about `expected` bytes, or fewer.
    pub fn new(expected: usize) -> Self {
        Self::Narrow(Units::new(expected))
    }

    /// Appends `text`.
    pub fn push(&mut self, mut text: &str) {
        while !text.is_empty() {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(PIECE));
            match self {
                Self::Narrow(narrow) if piece.is_ascii() => {
                    narrow.with_room(piece.len()).extend_from_slice(piece.as_bytes());
                }
                Self::Narrow(Units { units, .. }) => {
                    let mut wide = Units::new(units.capacity() + SLACK);
                    wide.with_room(units.len()).extend(units.iter().map(|&byte| u16::from(byte)));
                    *self = Self::Wide(wide);
                    self.push(piece);
                }
                Self::Wide(wide) => to_utf16(piece, wide.with_room(piece.len())),
            }
        }
    }

    /// The finished string.
    pub fn into_js(self, env: &Env) -> Result<JsString<'_>> {
        match self {
            Self::Narrow(Units { units, .. }) => {
                hand_over(env, units, c"node_api_create_external_string_latin1")
                    .unwrap_or_else(|bytes| env.create_string_latin1(bytes))
            }
            Self::Wide(Units { units, .. }) => {
                hand_over(env, units, c"node_api_create_external_string_utf16")
                    .unwrap_or_else(|units| env.create_string_utf16(units))
            }
        }
    }
}

/// A buffer that asks for its pages shortly before they are written, and for no others.
pub struct Units<T> {
    units: Vec<T>,
    /// How many units have their pages.
    ready: usize,
}

impl<T> Units<T> {
    fn new(capacity: usize) -> Self {
        Self { units: Vec::with_capacity(capacity), ready: 0 }
    }

    fn with_room(&mut self, wanted: usize) -> &mut Vec<T> {
        let len = self.units.len();
        if len + wanted > self.ready {
            let ahead = (self.units.capacity() - len).min(8 * PIECE).max(wanted);
            reserve(&mut self.units, ahead);
            self.ready = len + ahead;
        }
        &mut self.units
    }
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
    unsafe extern "C" fn free<T>(env: sys::napi_env, _: *mut c_void, units: *mut c_void) {
        // SAFETY: this is the box made below, and Node calls this once, after the string's last use.
        let units = unsafe { Box::from_raw(units.cast::<Box<[T]>>()) };
        // A string can outlive its environment.
        if !env.is_null() {
            _ = Env::from_raw(env).adjust_external_memory(-(size_of_val(&**units) as i64));
        }
    }
    if !(LONG..MAX_UNITS).contains(&units.len()) {
        return Err(units);
    }
    // SAFETY: `name` is a C string, and Node-API gives both such functions this signature.
    let create: Option<Create<T>> =
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())) };
    let Some(create) = create else { return Err(units) };
    // V8 does not count such strings itself, and a loop that made little else would never free them.
    _ = env.adjust_external_memory(size_of_val(&*units) as i64);
    let units = Box::new(units.into_boxed_slice());
    let (data, len, mut value) = (units.as_ptr(), units.len(), null_mut());
    let owner = Box::into_raw(units).cast();
    // SAFETY: the units live, unchanged, until `free` is called with their owner.
    let status =
        unsafe { create(env.raw(), data, len, Some(free::<T>), owner, &mut value, &mut false) };
    // SAFETY: on success `value` is a string of this call.
    Ok(check_status!(status).and_then(|()| unsafe { JsString::from_napi_value(env.raw(), value) }))
}
