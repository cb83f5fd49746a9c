//! A host's own errors. Here `out` takes the error that was asked for, and `error` a failure to make it.

use outcap::Error;
use outcap::error::Catalogue;

use crate::boundary::{Out, free, outcap_status, outcap_str, produce, required};
use crate::results::outcap_error;

/// Error codes with templates.
pub struct outcap_catalogue(Catalogue);

/// Checks an error's JSON form, and puts that error in `out`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_error_from_json(
    json: outcap_str,
    out: Out<'_, outcap_error>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Error::from_json(json.text("json")?).map(Into::into))
}

/// Puts in `out` an error for any other failure. Its code is `code` if that is a valid one, and
/// otherwise `type_name` in upper snake case.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_error_from_exception(
    type_name: outcap_str,
    message: outcap_str,
    code: outcap_str,
    out: Out<'_, outcap_error>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let message = String::from_utf8_lossy(message.bytes("message")?);
        Ok(Error::from_exception(type_name.text("type_name")?, &message, code.text("code")?).into())
    })
}

/// Makes a catalogue from `{"CODE": {"message": …, "guidance": …, "recovery_command": …}, …}`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_catalogue_new(
    json: outcap_str,
    out: Out<'_, outcap_catalogue>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Catalogue::from_json(json.text("json")?).map(outcap_catalogue))
}

/// Puts in `out` the error `code`, with its templates filled from the JSON object `context`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_catalogue_error(
    catalogue: Option<&outcap_catalogue>,
    code: outcap_str,
    context: outcap_str,
    out: Out<'_, outcap_error>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let catalogue = &required("catalogue", catalogue)?.0;
        catalogue.error(code.text("code")?, context.text("context")?).map(Into::into)
    })
}

/// Frees a catalogue.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_catalogue_free(catalogue: Option<Box<outcap_catalogue>>) {
    free(catalogue);
}
