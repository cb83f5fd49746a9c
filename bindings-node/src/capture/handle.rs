//! The handle that JavaScript holds for a log.
//!
//! It is an external value passed to plain functions. A method of a `#[napi]` class costs four
//! times as much to call, which is most of the time of a short command.

use std::cell::{RefCell, RefMut};
use std::ffi::c_void;
use std::ptr::null_mut;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Env, Result, check_status, sys};
use outcap::capture::{Execution, Log, Manager, Payload};

/// V8 is told of a log's memory in steps of this size.
const MEMORY_STEP: usize = 16 << 10;

/// A log, and the drop-in's state in it. Returning one to JavaScript makes its handle.
pub struct State {
    pub log: Log,
    pub manager: Manager,
    pub execution: Option<Execution>,
    /// Whether any payload may hold an integer that `JSON.parse` would round.
    pub has_long_number: bool,
    pub reported_bytes: i64,
}

impl State {
    /// Call with each payload that the log is given.
    #[inline]
    pub fn watch(&mut self, payload: Payload<'_>) {
        if let Payload::Json(json) = payload {
            let mut runs = json.as_bytes().split(|byte| !byte.is_ascii_digit() && *byte != b'.');
            self.has_long_number =
                self.has_long_number || runs.any(|run| run.len() > 15 && rounds(run));
        }
    }

    /// JSON for `JSON.parse`, in which integers that it would round are strings.
    pub fn parsable(&self, json: String) -> String {
        let quoted = self.has_long_number.then(|| outcap::json::quote_unsafe_integers(&json));
        quoted.and_then(|quoted| quoted.ok()).unwrap_or(json)
    }

    /// Without this, V8 would see no reason to collect a large log behind a small handle.
    #[inline]
    pub fn report_memory(&mut self, env: &Env) -> Result<()> {
        let bytes = (self.log.memory_bytes() / MEMORY_STEP * MEMORY_STEP) as i64;
        if bytes != self.reported_bytes {
            env.adjust_external_memory(bytes - std::mem::replace(&mut self.reported_bytes, bytes))?;
        }
        Ok(())
    }
}

/// Whether `digits` are an integer that no JavaScript number spells, and so came from a `BigInt`.
fn rounds(digits: &[u8]) -> bool {
    let integer = str::from_utf8(digits).ok().filter(|digits| !digits.contains('.'));
    integer.and_then(|digits| digits.parse().ok()).is_some_and(|number| {
        let mut spelled = String::new();
        outcap::value::write_float(&mut spelled, number);
        spelled.as_bytes() != digits
    })
}

impl ToNapiValue for State {
    unsafe fn to_napi_value(env: sys::napi_env, state: Self) -> Result<sys::napi_value> {
        unsafe extern "C" fn free(env: sys::napi_env, data: *mut c_void, _: *mut c_void) {
            // SAFETY: `data` is the box made below, and Node calls this once, after its last use.
            let state = unsafe { Box::from_raw(data.cast::<RefCell<State>>()) }.into_inner();
            _ = Env::from_raw(env).adjust_external_memory(-state.reported_bytes);
        }
        let (data, mut value) = (Box::into_raw(Box::new(RefCell::new(state))), null_mut());
        // SAFETY: `env` is that of the running call.
        check_status!(unsafe {
            sys::napi_create_external(env, data.cast(), Some(free), null_mut(), &mut value)
        })?;
        Ok(value)
    }
}

/// A handle, borrowed for one call.
pub type Handle<'a> = Borrowed<RefMut<'a, State>>;

/// Wraps a borrow, so that it can be an argument.
pub struct Borrowed<T>(pub T);

impl FromNapiValue for Handle<'_> {
    #[inline]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut data = null_mut();
        // SAFETY: `value` is an argument of the running call.
        check_status!(unsafe { sys::napi_get_value_external(env, value, &mut data) })?;
        // SAFETY: lib/capture keeps its handles private and passes no other external value, and an
        // argument stays alive until its call returns.
        let state = unsafe { &*data.cast::<RefCell<State>>() };
        state.try_borrow_mut().map(Self).map_err(|busy| napi::Error::from_reason(busy.to_string()))
    }
}
