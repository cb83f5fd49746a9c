//! Where this code was loaded from.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The `outcap` command that `make install` put beside the shared C library, if this is that library.
pub fn installed_command() -> Option<PathBuf> {
    // SAFETY: `info` is plain data. The name that the loader gives ends in NUL, and lasts while this
    // code is loaded.
    let name = unsafe {
        let mut info = std::mem::zeroed::<libc::Dl_info>();
        let found = libc::dladdr(installed_command as *const libc::c_void, &mut info) != 0;
        (found && !info.dli_fname.is_null()).then(|| CStr::from_ptr(info.dli_fname))?
    };
    let library = Path::new(OsStr::from_bytes(name.to_bytes()));
    // A relative name would be read against a working folder that may have changed.
    let is_ours = library.is_absolute() && library.file_prefix()? == "liboutcap";
    Some(library.parent()?.join("../bin/outcap")).filter(|command| is_ours && command.is_file())
}
