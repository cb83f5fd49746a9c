//! How arguments, results and errors cross between C and the core.
//!
//! Exports take their pointers as `Option<&T>`, `Option<Box<T>>` and [`Out`], which have the layout
//! of plain pointers. That ties each to one kind of ownership, and leaves `unsafe` only for arrays.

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
        // Rust's empty slices point at address 1, which kills Go if its runtime finds it on a stack.
        let bytes = bytes.as_ref();
        let ptr = if bytes.is_empty() { c"".as_ptr() } else { bytes.as_ptr().cast() };
        Self { ptr, len: bytes.len() }
    }

    /// The bytes of the argument `name`.
    #[inline]
    pub(crate) fn bytes(&self, name: &str) -> Result<&[u8]> {
        // SAFETY: the caller promises that `len` bytes are readable during the call.
        unsafe { slice(name, self.ptr.cast(), self.len) }
    }

    /// The text of the argument `name`.
    #[inline]
    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        str::from_utf8(self.bytes(name)?).map_err(|_| codes::invalid_argument(name, "valid UTF-8"))
    }

    /// The options that this JSON object gives.
    pub(crate) fn options<T: OptionSet>(&self) -> Result<T> {
        T::from_json(self.text("options")?, Spelling::Snake)
    }
}

/// The array argument `name`.
///
/// # Safety
/// Unless `first` is NULL, it points to `len` values that outlive the result.
#[inline]
pub unsafe fn slice<'a, T>(name: &str, first: *const T, len: usize) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    if first.is_null() || len > isize::MAX as usize / size_of::<T>() {
        return Err(codes::invalid_argument(name, "a pointer to as many items as its length"));
    }
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts(first, len) })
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

/// The body of an export that returns no status. A panic gives the empty value.
pub fn quietly<T: Default>(call: impl FnOnce() -> T) -> T {
    guard(|| Ok(call())).unwrap_or_default()
}

/// The body of every `_free`.
pub fn free<T>(handle: Option<Box<T>>) {
    quietly(|| drop(handle));
}

/// The body of an export that gives a plain value. `out` is checked first, and written only on
/// success.
pub fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    error: Out<'_, outcap_error>,
    make: impl FnOnce() -> Result<T>,
) -> outcap_status {
    enter(error, || {
        required("out", out)?.write(make()?);
        Ok(())
    })
}

/// The body of an export that makes a handle.
pub fn produce<T>(
    out: Out<'_, T>,
    error: Out<'_, outcap_error>,
    make: impl FnOnce() -> Result<T>,
) -> outcap_status {
    give(out, error, || make().map(Box::new))
}
