#include "check.h"

int main(void) {
    outcap_capture *capture = silent_capture();
    outcap_tools *tools;
    outcap_buffer *json;
    bool is_answered;
    OK(outcap_tools_new, capture, S("{\"record_tools\":[\"ids\"]}"), &tools);
    OK(outcap_capture_section, capture, S("BUILD"), NONE);
    outcap_capture_free(capture);

    OK(outcap_tools_definitions, tools, &json);
    CHECK(buffer_has(json, "\"enum\":[\"BUILD\"]"));
    OK(outcap_tools_call, tools, S("get_section_logs"), S("{\"section\":\"BUILD\"}"), NULL, &json);
    CHECK(buffer_has(json, "Section 'BUILD' has no logs yet."));

    CHECK(!outcap_tools_is_listed(tools));
    const char *list = "{\"tools\":[{\"name\":\"read_output\"},{\"name\":\"ids\",\"inputSchema\":{}}]}";
    OK(outcap_tools_list, tools, S(list), &json);
    CHECK(outcap_tools_is_listed(tools) && buffer_has(json, "\"outcap_read_output\""));
    OK(outcap_tools_intercept, tools, S("outcap_read_output"), S("{}"), NULL, &is_answered, &json);
    CHECK(is_answered && buffer_has(json, "\"isError\":true"));
    OK(outcap_tools_intercept, tools, S("read_output"), S("{\"limit\":1}"), NULL, &is_answered, &json);
    CHECK(!is_answered && buffer_is(json, "{\"limit\":1}"));

    OK(outcap_tools_intercept, tools, S("ids"), S("{\"limit\":1e999}"), NULL, &is_answered, &json);
    CHECK(is_answered && buffer_has(json, "INVALID_ARGUMENT"));

    outcap_str arguments = S("{\"a\":1,\"offset\":1}");
    outcap_str result = S("{\"content\":[{\"type\":\"text\",\"text\":\"[11,22]\"}]}");
    OK(outcap_tools_intercept, tools, S("ids"), arguments, NULL, &is_answered, &json);
    CHECK(!is_answered && buffer_is(json, "{\"a\":1}"));
    OK(outcap_tools_bound, tools, S("ids"), arguments, result, NONE, &json);
    CHECK(buffer_has(json, "\"text\":\"22"));
    OK(outcap_tools_bound, tools, S("other"), arguments, result, NONE, &json);
    CHECK(buffer_is(json, ""));
    outcap_tools_free(tools);
    return 0;
}
