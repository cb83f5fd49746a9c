#include "check.h"

static void pages(outcap_str id) {
    outcap_reply *page = NULL, *next;
    size_t pages = 0;
    do {
        OK(outcap_read, id, outcap_reply_next(page), &next);
        outcap_reply_free(page);
        page = next;
        pages++;
    } while (outcap_reply_next(page).len > 0);
    CHECK(pages > 2 && reply_has(page, "\n5000\n"));
}

static void a_command(void) {
    outcap_str argv[] = {S("sh"), S("-c"), S("cat >&2; seq 5000; exit 3")};
    outcap_reply *reply, *found;
    outcap_buffer *all;
    OK(outcap_run, argv, 3, S("\xff\n"), NONE, NULL, &reply);
    CHECK(outcap_reply_failed(reply));
    outcap_str id = outcap_reply_id(reply);
    OK(outcap_grep, id, S("^4999$"), NONE, &found);
    CHECK(reply_has(found, ":4999\n"));
    OK(outcap_query, id, S("length"), NONE, NULL, &found);
    CHECK(reply_has(found, "5001\n"));
    OK(outcap_read_all, id, S("{\"raw\":true}"), &all);
    CHECK(buffer_has(all, "\xff\n"));
    OK(outcap_cleanup, S("{\"max_age_days\":0}"), &found);
    CHECK(reply_has(found, "Removed 1 output"));
    FAILS("OUTPUT_EXPIRED", outcap_read, id, NONE, &found);
    outcap_reply_free(reply);

    argv[2] = S("seq 5000");
    OK(outcap_run, argv, 3, NONE, NONE, NULL, &reply);
    CHECK(!outcap_reply_failed(reply));
    pages(outcap_reply_id(reply));
    outcap_reply_free(reply);
}

static void records(void) {
    outcap_fitter *fitter;
    outcap_reply *reply;
    OK(outcap_fitter_new, OUTCAP_INPUT_RECORDS, NONE, &fitter);
    OK(outcap_fitter_write, fitter, S("{\"id\": 90071992"));
    OK(outcap_fitter_write, fitter, S("54740997}\n"));
    OK(outcap_fitter_finish, fitter, &reply);
    CHECK(outcap_reply_id(reply).len == 0 && reply_has(reply, "{\"id\":9007199254740997}\n"));
    FAILS("WRITER_CLOSED", outcap_fitter_write, fitter, S("1"));
    outcap_fitter_free(fitter);

    // No record is ever skipped.
    OK(outcap_fitter_new, OUTCAP_INPUT_EACH_RECORD, NONE, &fitter);
    FAILS("INVALID_JSON", outcap_fitter_write, fitter, S("{"));
    FAILS("INVALID_JSON", outcap_fitter_finish, fitter, &reply);
    outcap_fitter_free(fitter);
    FAILS("INVALID_ARGUMENT", outcap_fitter_new, OUTCAP_INPUT_EACH_RECORD + 1, NONE, &fitter);
}

static void bare_data_is_not_a_reply(void) {
    outcap_reply *reply;
    OK(outcap_fit_json, S("{\"next\":1}"), S("{\"output_mode\":\"legacy\"}"), &reply);
    CHECK(outcap_reply_is_bare(reply) && outcap_reply_next(reply).len == 0);
    outcap_reply_free(reply);
}

static void outputs_are_written_only_on_success(void) {
    outcap_reply *reply = (outcap_reply *)&reply;
    outcap_error *error = (outcap_error *)&error;
    CHECK(outcap_fit_json(S("{"), NONE, &reply, NULL) == OUTCAP_FAILED);
    CHECK(reply == (outcap_reply *)&reply);
    CHECK(outcap_fit(NONE, NONE, &reply, &error) == OUTCAP_OK && error == (outcap_error *)&error);
    outcap_reply_free(reply);
}

static void versions(void) {
    CHECK(is(outcap_version(), OUTCAP_VERSION));
    OK(outcap_check_version, S(OUTCAP_VERSION));
    FAILS("VERSION_MISMATCH", outcap_check_version, S(OUTCAP_VERSION "99"));
    FAILS("VERSION_MISMATCH", outcap_check_version, S("0.0.1"));
    FAILS("VERSION_MISMATCH", outcap_check_version, S("99.0.0"));
}

int main(void) {
    a_command();
    records();
    bare_data_is_not_a_reply();
    outputs_are_written_only_on_success();
    versions();
    return 0;
}
