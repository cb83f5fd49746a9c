#define _POSIX_C_SOURCE 200809L
#include <outcap.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_FIELDS 256

static void put(outcap_str field) {
    for (size_t i = 0; i < field.len; i++) printf("%02x", (unsigned char)field.ptr[i]);
    putchar(',');
}

// Decodes a line's fields in place.
static size_t split(char *line, outcap_str *fields) {
    size_t count = 0;
    for (char *end; count < MAX_FIELDS && (end = strchr(line, ',')); line = end + 1) {
        size_t len = (size_t)(end - line) / 2;
        for (size_t i = 0; i < len; i++) {
            char pair[] = {line[2 * i], line[2 * i + 1], 0};
            line[i] = (char)strtol(pair, NULL, 16);
        }
        fields[count++] = (outcap_str){line, len};
    }
    return count;
}

static bool is(outcap_str field, const char *name) {
    return field.len == strlen(name) && memcmp(field.ptr, name, field.len) == 0;
}

// Answers for a call that makes an error, which is then a result and not a failure.
static void answer_catalogue(const outcap_str *args) {
    outcap_catalogue *catalogue = NULL;
    outcap_error *made = NULL, *error = NULL;
    if (outcap_catalogue_new(args[0], &catalogue, &error) == OUTCAP_OK)
        outcap_catalogue_error(catalogue, args[1], args[2], &made, &error);
    put(outcap_cstr(error ? "error" : "ok"));
    put(outcap_error_json(error ? error : made));
    outcap_error_free(made);
    outcap_error_free(error);
    outcap_catalogue_free(catalogue);
}

static void answer_help(const outcap_str *args) {
    outcap_help *help = NULL;
    outcap_buffer *forms[3] = {NULL};
    outcap_error *error = NULL;
    if (outcap_help_new(args[0], &help, &error) == OUTCAP_OK) {
        outcap_help_json(help, &forms[0], &error);
        outcap_help_tools(help, &forms[1], &error);
        outcap_help_argv(help, args[1], args[2], &forms[2], &error);
    }
    put(outcap_cstr(error ? "error" : "ok"));
    if (error) put(outcap_error_json(error));
    for (size_t i = 0; i < 3; i++) {
        if (!error) put(outcap_buffer_str(forms[i]));
        outcap_buffer_free(forms[i]);
    }
    outcap_error_free(error);
    outcap_help_free(help);
}

// The methods of a capture, in the order of outcap_kind.
static const char *const METHODS[] = {"success",   "info",   "warn",  "error",  "debug",
                                      "raw",       "data",   "list",  "table",  "header",
                                      "subheader", "key_value", "detail", "blank", "section"};

static void call_capture(outcap_str options, const outcap_str *args, size_t count,
                         outcap_buffer **out, outcap_error **error) {
    outcap_capture *capture = NULL;
    uint64_t command = 0;
    outcap_capture_new(options, &capture, error);
    for (const outcap_str *step = args + 1; step < args + count && !*error; step += 3) {
        if (is(step[0], "command")) {
            outcap_capture_command(capture, command, step[1], &command, error);
            continue;
        }
        outcap_event event = {.command = command, .json = step[2]};
        while (!is(step[0], METHODS[event.kind])) event.kind++;
        bool has_options = event.kind == OUTCAP_LIST || event.kind == OUTCAP_TABLE;
        *(has_options ? &event.options : &event.label) = step[1];
        outcap_capture_add(capture, event, error);
    }
    if (!*error) outcap_capture_render(capture, 0, args[0], out, error);
    outcap_capture_free(capture);
}

static void call_write(outcap_str options, const outcap_str *args, size_t count, outcap_reply **out,
                       outcap_error **error) {
    outcap_fitter *fitter = NULL;
    outcap_fitter_new(OUTCAP_INPUT_EACH_RECORD, options, &fitter, error);
    for (size_t i = 0; i < count && !*error; i++) outcap_fitter_write(fitter, args[i], error);
    if (!*error) outcap_fitter_finish(fitter, out, error);
    outcap_fitter_free(fitter);
}

static void answer(outcap_str name, outcap_str options, const outcap_str *args, size_t count) {
    outcap_reply *reply = NULL;
    outcap_buffer *buffer = NULL;
    outcap_error *error = NULL;

    if (is(name, "catalogue_error") || is(name, "help")) {
        (is(name, "help") ? answer_help : answer_catalogue)(args);
        return;
    }
    outcap_error *subject = NULL;
    if (is(name, "format_error") && outcap_error_from_json(args[0], &subject, &error) == OUTCAP_OK)
        outcap_format_error(subject, args[1], options, &buffer, &error);
    outcap_error_free(subject);
    if (is(name, "format")) outcap_format(args[0], args[1], options, &buffer, &error);
    if (is(name, "format_table"))
        outcap_format_table(args[0], args[1], args[2], options, &buffer, &error);
    if (is(name, "clean")) outcap_clean(args[0], options, &buffer, &error);
    if (is(name, "fit")) outcap_fit(args[0], options, &reply, &error);
    if (is(name, "fit_json")) outcap_fit_json(args[0], options, &reply, &error);
    if (is(name, "run")) outcap_run(args, count, outcap_cstr(""), options, NULL, &reply, &error);
    if (is(name, "read")) outcap_read(args[0], options, &reply, &error);
    if (is(name, "read_all")) outcap_read_all(args[0], options, &buffer, &error);
    if (is(name, "grep")) outcap_grep(args[0], args[1], options, &reply, &error);
    if (is(name, "query")) outcap_query(args[0], args[1], options, NULL, &reply, &error);
    if (is(name, "write")) call_write(options, args, count, &reply, &error);
    if (is(name, "capture")) call_capture(options, args, count, &buffer, &error);

    put(outcap_cstr(error ? "error" : "ok"));
    if (error) put(outcap_error_json(error));
    if (buffer) put(outcap_buffer_str(buffer));
    if (reply) put(outcap_reply_json(reply));
    if (reply) put(outcap_reply_text(reply));
    outcap_reply_free(reply);
    outcap_buffer_free(buffer);
    outcap_error_free(error);
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    outcap_str fields[MAX_FIELDS];
    while (getline(&line, &capacity, stdin) > 0) {
        size_t count = split(line, fields);
        answer(fields[0], fields[1], fields + 2, count - 2);
        putchar('\n');
        fflush(stdout);
    }
    free(line);
    return 0;
}
