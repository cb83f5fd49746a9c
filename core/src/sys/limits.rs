//! Confines the current process. Only a child of ours may call this, never a host.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Limits memory and processor time for good, and forbids a core dump. A lower limit stays.
///
/// The limit on memory is that of the data segment, not the address space, most of which an
/// interpreter has reserved and will never use. macOS does not enforce it, so the caller
/// must also watch [`peak_memory_bytes`].
pub fn confine(memory_bytes: u64, processor_seconds: u64) -> io::Result<()> {
    let limits =
        [(Resource::Core, 0), (Resource::Cpu, processor_seconds), (Resource::Data, memory_bytes)];
    for (resource, limit) in limits {
        if resource == Resource::Data && cfg!(target_os = "macos") {
            continue;
        }
        let old = getrlimit(resource);
        setrlimit(
            resource,
            Rlimit { current: Some(old.current.map_or(limit, |old| old.min(limit))), ..old },
        )?;
    }
    Ok(())
}

/// The most memory that this process has had resident. It may start at that of its parent.
pub fn peak_memory_bytes() -> u64 {
    // SAFETY: the struct holds only numbers, so zeroes are valid, and the call writes only to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(libc::RUSAGE_SELF, &raw mut usage);
        usage
    };
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    u64::try_from(usage.ru_maxrss).unwrap_or_default() * unit
}

/// Has new threads use the main heap. glibc grows a thread's own with a system call for every page.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this sets a number of the allocator's, under its own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Stdin as a file, which can be read more than once if it is one.
pub fn stdin_file() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
