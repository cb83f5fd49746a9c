//! Large buffers that are about to be filled.
//!
//! Faulting in new memory a page at a time costs more than filling it, so Linux is asked for all
//! the pages in one call. Huge pages are not: in a virtual machine they can be several times slower.

/// Less than this is left to fault.
const WORTHWHILE: usize = 32 << 10;

/// Makes room for `additional` more items, nearly all of which will be written.
#[inline]
pub fn reserve<T>(buffer: &mut Vec<T>, additional: usize) {
    buffer.reserve(additional);
    if additional * size_of::<T>() >= WORTHWHILE {
        populate(&mut buffer.spare_capacity_mut()[..additional]);
    }
}

/// [`reserve`] for text.
#[inline]
pub fn reserve_text(text: &mut String, additional: usize) {
    // SAFETY: only the capacity changes.
    reserve(unsafe { text.as_mut_vec() }, additional);
}

/// An empty string that is about to take `capacity` bytes.
#[inline]
pub fn text_buffer(capacity: usize) -> String {
    let mut text = String::new();
    reserve_text(&mut text, capacity);
    text
}

#[cfg(target_os = "linux")]
fn populate<T>(memory: &mut [T]) {
    let (start, len) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    // SAFETY: `sysconf` has no preconditions.
    let before = start.addr() % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    // SAFETY: the pages are mapped, and this changes no contents. An old kernel's refusal is harmless.
    unsafe {
        libc::madvise(start.wrapping_sub(before).cast(), len + before, libc::MADV_POPULATE_WRITE)
    };
}

#[cfg(not(target_os = "linux"))]
fn populate<T>(_: &mut [T]) {}
