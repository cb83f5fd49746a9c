//! Storing output, and reading it back.

codes! {
    "STORE_UNAVAILABLE" store_unwritable(dir, reason) {
        message: "Nothing was stored in '{dir}': {reason}",
        guidance: "Free some space, or name a writable folder with the option dir or OUTCAP_DIR",
    }
    "STORE_UNAVAILABLE" store_unreadable(dir, reason) {
        message: "Cannot read the store in '{dir}': {reason}",
        guidance: "Check the folder that the option dir or OUTCAP_DIR names",
    }
    "STORE_UNAVAILABLE" store_uncleanable(outputs, dir, reason) {
        message: "Cannot remove {outputs} from '{dir}': {reason}",
        guidance: "Run the cleanup where that folder is writable",
    }
    "INVALID_OUTPUT_ID" invalid_output_id(id) {
        message: "'{id}' is not an output id",
        guidance: "Pass the id from a reply, not a path",
        recovery: "outcap list",
    }
    "OUTPUT_EXPIRED" output_expired(id) {
        message: "Output '{id}' has expired, or was stored in another folder",
        guidance: "Produce the output again, or pass the dir that it was stored in",
        recovery: "outcap list",
    }
    "OUTPUT_DAMAGED" output_damaged(id, reason) {
        message: "Output '{id}' was changed after it was stored: {reason}",
        guidance: "Produce the output again, and copy a stored file before you edit it",
    }
    "OUTPUT_TOO_NEW" output_too_new(id, version) {
        message: "Output '{id}' is in stored format {version}, which this outcap does not know",
        guidance: "Upgrade outcap",
    }
    "RAW_NOT_KEPT" raw_not_kept(id) {
        message: "Output '{id}' has no raw copy, because secrets were set",
        guidance: "Read its masked text instead",
        recovery: "outcap read {id} --all",
    }
    "OUTPUT_TOO_LARGE" output_too_large(max_bytes, id) {
        message: "The reply does not fit in {max_bytes} bytes; its data is stored as '{id}'",
        guidance: "Raise max_output_bytes, or use output_mode auto to get a digest",
        recovery: "outcap read {id}",
    }
    "OUTPUT_TOO_LARGE" file_too_large(max_file_bytes) {
        message: "The data takes more than {max_file_bytes} bytes, and a query on a part would be wrong",
        guidance: "Raise max_file_bytes, or narrow the data with jq_filter or limit",
    }
    "INVALID_PATTERN" invalid_pattern(reason) {
        message: "The pattern is not a valid regular expression: {reason}",
        guidance: "Correct it, or set fixed_strings to search for the text as it is",
    }
}
