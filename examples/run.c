// Runs a command, and prints its output if that is small, or else a digest and a search of it.
//
//     cc run.c $(pkg-config --cflags --libs outcap) -o run && ./run make test

#include <outcap.h>
#include <stdio.h>
#include <stdlib.h>

static void print(FILE *stream, outcap_str text) { fwrite(text.ptr, 1, text.len, stream); }

int main(int argc, char **argv) {
    outcap_reply *reply = NULL, *matches = NULL;
    outcap_error *error = NULL;

    outcap_str *words = calloc((size_t)argc, sizeof *words);
    if (!words) return 2;
    for (int i = 1; i < argc; i++) words[i - 1] = outcap_cstr(argv[i]);

    outcap_str no_input = {0}, options = outcap_cstr("{\"timeout_ms\": 600000}");
    if (outcap_run(words, (size_t)argc - 1, no_input, options, NULL, &reply, &error)) goto done;
    print(stdout, outcap_reply_text(reply));

    // Output that was too large to show is stored, and has an id.
    outcap_str id = outcap_reply_id(reply);
    if (id.len == 0) goto done;
    options = outcap_cstr("{\"ignore_case\": true, \"limit\": 5}");
    if (outcap_grep(id, outcap_cstr("error|warning"), options, &matches, &error)) goto done;
    print(stdout, outcap_reply_text(matches));

done:;
    int status = error ? 2 : outcap_reply_failed(reply);
    if (error) {
        print(stderr, outcap_error_message(error));
        fputc('\n', stderr);
    }
    outcap_error_free(error);
    outcap_reply_free(matches);
    outcap_reply_free(reply);
    free(words);
    return status;
}
