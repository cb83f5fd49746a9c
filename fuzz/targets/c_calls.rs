//! The C entry points take any bytes. The fuzzer aborts on a panic, even one that they would catch.
#![no_main]

use std::ffi::c_void;
use std::ptr::null_mut;

use outcap_ffi as _;

#[repr(C)]
#[derive(Clone, Copy)]
struct Str(*const u8, usize);

type Handle = *mut c_void;
type Out = *mut Handle;

unsafe extern "C" {
    fn outcap_clean(text: Str, options: Str, out: Out, error: Out) -> u32;
    fn outcap_fit_json(json: Str, options: Str, out: Out, error: Out) -> u32;
    fn outcap_read(id: Str, options: Str, out: Out, error: Out) -> u32;
    fn outcap_format(json: Str, format: Str, options: Str, out: Out, error: Out) -> u32;
    fn outcap_format_table(
        head: Str,
        rows: Str,
        format: Str,
        options: Str,
        out: Out,
        error: Out,
    ) -> u32;
    fn outcap_error_from_json(json: Str, out: Out, error: Out) -> u32;
    fn outcap_format_error(subject: Handle, format: Str, options: Str, out: Out, error: Out)
    -> u32;
    fn outcap_catalogue_new(json: Str, out: Out, error: Out) -> u32;
    fn outcap_catalogue_error(
        catalogue: Handle,
        code: Str,
        context: Str,
        out: Out,
        error: Out,
    ) -> u32;
    fn outcap_help_new(json: Str, out: Out, error: Out) -> u32;
    fn outcap_help_argv(help: Handle, tool: Str, arguments: Str, out: Out, error: Out) -> u32;
    fn outcap_capture_new(options: Str, out: Out, error: Out) -> u32;
    fn outcap_capture_say(capture: Handle, command: u64, kind: u32, text: Str, error: Out) -> u32;
    fn outcap_capture_render(capture: Handle, command: u64, view: Str, out: Out, error: Out)
    -> u32;
    fn outcap_tools_new(sections: Handle, options: Str, out: Out, error: Out) -> u32;
    fn outcap_tools_list(tools: Handle, result: Str, out: Out, error: Out) -> u32;
    fn outcap_tools_bound(
        tools: Handle,
        name: Str,
        arguments: Str,
        result: Str,
        prints: Str,
        out: Out,
        error: Out,
    ) -> u32;
    fn outcap_buffer_free(buffer: Handle);
    fn outcap_reply_free(reply: Handle);
    fn outcap_error_free(error: Handle);
    fn outcap_catalogue_free(catalogue: Handle);
    fn outcap_help_free(help: Handle);
    fn outcap_capture_free(capture: Handle);
    fn outcap_tools_free(tools: Handle);
}

fn borrow(bytes: &[u8]) -> Str {
    Str(bytes.as_ptr(), bytes.len())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [call, kind, input @ ..] = data else { return };
    let mut fields = input.split(|&byte| byte == 1);
    let [a, b, c, d] = [(); 4].map(|()| borrow(fields.next().unwrap_or_default()));
    // Options that name a folder are fixed, so that nothing is written outside the store.
    let (capped, silent) =
        (borrow(br#"{"max_output_bytes":1024}"#), borrow(br#"{"suppress_console":true}"#));
    let [
        mut buffer,
        mut reply,
        mut error,
        mut made,
        mut catalogue,
        mut help,
        mut capture,
        mut tools,
    ] = [null_mut(); 8];
    // SAFETY: every string is readable, and each handle is NULL or its own kind, freed once.
    unsafe {
        let _ = match call % 10 {
            0 => outcap_clean(a, b, &mut buffer, &mut error),
            1 => outcap_fit_json(a, capped, &mut reply, &mut error),
            2 => outcap_read(a, capped, &mut reply, &mut error),
            3 => outcap_format(a, b, c, &mut buffer, &mut error),
            4 => outcap_format_table(a, b, c, d, &mut buffer, &mut error),
            5 => {
                outcap_error_from_json(a, &mut made, null_mut())
                    | outcap_format_error(made, b, c, &mut buffer, &mut error)
            }
            6 => {
                outcap_catalogue_new(a, &mut catalogue, null_mut())
                    | outcap_catalogue_error(catalogue, b, c, &mut made, &mut error)
            }
            7 => {
                outcap_help_new(a, &mut help, null_mut())
                    | outcap_help_argv(help, b, c, &mut buffer, &mut error)
            }
            8 => {
                outcap_capture_new(silent, &mut capture, null_mut());
                outcap_capture_say(
                    capture,
                    u64::from(kind >> 7),
                    u32::from(kind % 32),
                    a,
                    null_mut(),
                );
                outcap_capture_render(capture, 0, b, &mut buffer, &mut error)
            }
            _ => {
                outcap_tools_new(null_mut(), capped, &mut tools, null_mut());
                match kind % 2 {
                    0 => outcap_tools_list(tools, a, &mut buffer, &mut error),
                    _ => outcap_tools_bound(tools, b, c, a, d, &mut buffer, &mut error),
                }
            }
        };
        outcap_buffer_free(buffer);
        outcap_reply_free(reply);
        outcap_error_free(error);
        outcap_error_free(made);
        outcap_catalogue_free(catalogue);
        outcap_help_free(help);
        outcap_capture_free(capture);
        outcap_tools_free(tools);
    }
});
