//! Confines the current process. Only a child of ours may call this, never a host.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Limits memory and processor time for good, and forbids a core dump. A lower limit stays.
///
/// The limit on memory is that of the data segment, not the address space, most of which an
/// interpreter has reserved and will never use. macOS does not enforce it.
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

/// Stdin as a file, which can be read more than once if it is one.
pub fn stdin_file() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
