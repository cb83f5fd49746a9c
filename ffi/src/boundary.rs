//! How arguments, results and errors cross between C and the core.
//!
//! Exports take their pointers as `Option<&T>`, `Option<Box<T>>` and [`Out`], which have the layout
//! of plain pointers. That ties each to one kind of ownership, and keeps `unsafe` to this file.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use outcap::Result;
use outcap::error::{codes, guard};
use outcap::options::{OptionSet, Spelling};

use crate::results::outcap_error;

/// Borrowed bytes. They need no NUL after them, and may hold one. NULL with length 0 is empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct outcap_str {
    /// The first byte.
    ptr: *const c_char,
    /// How many bytes.
    len: usize,
}

/// Whether a call did its work.
#[repr(C)]
pub enum outcap_status {
    /// It did, and its outputs are written.
    OUTCAP_OK = 0,
    /// It did not. Its outputs are untouched, and `*error` says why.
    OUTCAP_FAILED = 1,
}

/// Where a call puts a handle that the caller then owns.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<Box<T>>>;

impl outcap_str {
    pub(crate) fn new(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { ptr: bytes.as_ref().as_ptr().cast(), len: bytes.as_ref().len() }
    }

    /// The bytes of the argument `name`.
    pub(crate) fn bytes(&self, name: &str) -> Result<&[u8]> {
        match self.len {
            0 => Ok(&[]),
            len if self.ptr.is_null() || len > isize::MAX as usize => {
                Err(codes::invalid_argument(name, "a pointer to as many bytes as its length"))
            }
            // SAFETY: the caller promises that `len` bytes are readable during the call.
            len => Ok(unsafe { std::slice::from_raw_parts(self.ptr.cast(), len) }),
        }
    }

    /// The text of the argument `name`.
    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        str::from_utf8(self.bytes(name)?).map_err(|_| codes::invalid_argument(name, "valid UTF-8"))
    }

    /// The options that this JSON object gives.
    pub(crate) fn options<T: OptionSet>(&self) -> Result<T> {
        T::from_json(self.text("options")?, Spelling::Snake)
    }
}

/// A pointer argument that may not be NULL.
pub fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| codes::invalid_argument(name, "a pointer other than NULL"))
}

/// The body of every fallible export: no panic escapes, and an error goes to `error`.
#[inline]
pub fn enter(error: Out<'_, outcap_error>, call: impl FnOnce() -> Result<()>) -> outcap_status {
    let Err(failure) = guard(call) else { return outcap_status::OUTCAP_OK };
    if let Some(error) = error {
        error.write(Box::new(failure.into()));
    }
    outcap_status::OUTCAP_FAILED
}

/// The body of an export that makes a handle. `out` is checked first, and written only on success.
pub fn produce<T>(
    out: Out<'_, T>,
    error: Out<'_, outcap_error>,
    make: impl FnOnce() -> Result<T>,
) -> outcap_status {
    enter(error, || {
        required("out", out)?.write(Box::new(make()?));
        Ok(())
    })
}
