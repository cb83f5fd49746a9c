//! Whether the library suits the header that a program was built with.

use outcap::VERSION;
use outcap::error::codes;

use crate::boundary::{Out, enter, outcap_status, outcap_str};
use crate::results::outcap_error;

/// The version of the library that is running.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_version() -> outcap_str {
    outcap_str::new(VERSION)
}

/// Fails unless the library has the ABI of `version`, and is at least as new. Pass
/// `outcap_cstr(OUTCAP_VERSION)`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_check_version(
    version: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        let wanted = version.text("version")?;
        let suits = numbers(VERSION).zip(numbers(wanted)).is_some_and(|(have, want)| {
            let abi = if have[0] == 0 { ..2 } else { ..1 };
            have[abi] == want[abi] && have >= want
        });
        if suits { Ok(()) } else { Err(codes::version_mismatch(wanted, VERSION)) }
    })
}

fn numbers(version: &str) -> Option<[u64; 3]> {
    let mut parts = version.split(['.', '-']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}
