#include "check.h"

static void commands(void) {
    outcap_capture *capture = silent_capture();
    outcap_buffer *view;
    outcap_reply *reply;
    uint64_t build, found;
    OK(outcap_capture_command, capture, 0, S("build"), &build);
    OK(outcap_capture_say, capture, build, OUTCAP_INFO, ((outcap_str){"a\0b", 3}));
    OK(outcap_capture_say, capture, 0, OUTCAP_SUCCESS, S("Done"));
    OK(outcap_capture_find, capture, S("build"), &found);
    OK(outcap_capture_render, capture, found, S("jsonl"), &view);
    CHECK(buffer_is(view, "{\"type\":\"info\",\"message\":\"a\\u0000b\"}\n"));
    OK(outcap_capture_release, capture, build);
    FAILS("UNKNOWN_COMMAND", outcap_capture_render, capture, build, NONE, &view);
    OK(outcap_capture_fit, capture, 0, NONE, &reply);
    CHECK(reply_has(reply, "Done"));
    OK(outcap_capture_configure, capture, S("{\"debug\":true}"));
    CHECK(is(outcap_capture_verbosity(capture), "debug"));
    outcap_capture_free(capture);
}

static void bad_events(void) {
    outcap_capture *capture = silent_capture();
    outcap_buffer *view;
    FAILS("INVALID_ARGUMENT", outcap_capture_say, capture, 0, OUTCAP_SECTION + 1, S("x"));
    FAILS("INVALID_ARGUMENT", outcap_capture_say, capture, 0, OUTCAP_INFO, S("\xff"));
    FAILS("INVALID_ARGUMENT", outcap_capture_say, capture, 0, OUTCAP_INFO, ((outcap_str){NULL, 1}));
    FAILS("INVALID_ARGUMENT", outcap_capture_add, capture, ((outcap_event){.kind = UINT32_MAX}));
    FAILS("INVALID_ARGUMENT", outcap_capture_add, capture,
          ((outcap_event){.text = S("a"), .json = S("1")}));
    FAILS("INVALID_JSON", outcap_capture_add, capture, ((outcap_event){.json = S("[1,")}));
    FAILS("UNKNOWN_OPTION", outcap_capture_add, capture,
          ((outcap_event){.kind = OUTCAP_LIST, .options = S("{\"header\":true}")}));
    OK(outcap_capture_render, capture, 0, S("json"), &view);
    CHECK(buffer_is(view, "[]"));
    outcap_capture_free(capture);
}

static void sections(void) {
    outcap_capture *capture = silent_capture();
    outcap_event line = {.section = S("BUILD"), .label = S("cc"), .key = S("k"), .text = S("10%")};
    outcap_buffer *text;
    outcap_writer *writer;
    uint64_t cursor;
    char options[64];
    OK(outcap_capture_section, capture, S("BUILD"), S("The compiler"));
    OK(outcap_capture_add, capture, line);
    line.text = S("100%");
    OK(outcap_capture_add, capture, line);
    OK(outcap_capture_read_section, capture, S("BUILD"), NONE, &cursor, &text);
    CHECK(count_lines(outcap_buffer_str(text)) == 1 && buffer_has(text, " [cc      ] 100%\n"));
    OK(outcap_capture_sections, capture, &text);
    CHECK(buffer_is(text, "[{\"title\":\"BUILD\",\"description\":\"The compiler\"}]"));

    OK(outcap_writer_new, capture, ((outcap_event){.section = S("BUILD")}), &writer);
    OK(outcap_writer_write, writer, S("\x1b[1mkey hun"));
    OK(outcap_writer_write, writer, S("ter2\nlast"));
    snprintf(options, sizeof options, "{\"cursor\":%llu}", (unsigned long long)cursor);
    OK(outcap_capture_read_section, capture, S("BUILD"), S(options), NULL, &text);
    CHECK(count_lines(outcap_buffer_str(text)) == 1 && buffer_has(text, "] key ***\n"));
    // Handles are freed in any order.
    outcap_capture_free(capture);
    outcap_writer_free(writer);
}

static void execution(void) {
    outcap_capture *outer = silent_capture(), *call;
    outcap_buffer *result;
    OK(outcap_capture_execute, outer, S("{\"output_format\":\"simple\"}"), &call);
    FAILS("INVALID_ARGUMENT", outcap_capture_result, outer, NONE, &result);
    outcap_capture_free(outer);
    OK(outcap_capture_say, call, 0, OUTCAP_INFO, S("hunter2"));
    OK(outcap_capture_result, call, S("{\"code\": \"GONE\", \"message\": \"No task\"}"), &result);
    CHECK(has(outcap_buffer_str(result), "{\"success\":false,\"error\":{\"code\":\"GONE\""));
    CHECK(buffer_has(result, "\"***\""));
    outcap_capture_free(call);
}

int main(void) {
    commands();
    bad_events();
    sections();
    execution();
    return 0;
}
