// The C sides of suites/native.py. Prints the seconds that one call takes in the fastest batch.
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <outcap.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const outcap_str NONE = {0};
static const char MESSAGE[] = "Compiled src/parser/expression.c in 182 ms with no warnings.";
static const char *argument;
static outcap_str input;
// How many calls one run of a job stands for.
static long count = 1;

static void *messages(void *unused) {
    outcap_capture *capture;
    assert(!outcap_capture_new(outcap_cstr("{\"suppress_console\":true}"), &capture, NULL));
    for (long n = atol(argument); n > 0; n--)
        assert(!outcap_capture_say(capture, 0, OUTCAP_INFO, outcap_cstr(MESSAGE), NULL));
    outcap_capture_free(capture);
    return unused;
}

static void say(void) {
    count = atol(argument);
    messages(NULL);
}

static void nothing(void) {}

static void two_threads(void) {
    pthread_t other;
    assert(!pthread_create(&other, NULL, messages, NULL));
    messages(NULL);
    assert(!pthread_join(other, NULL));
}

static void one_thread(void) { messages(messages(NULL)); }

static void run(void) {
    outcap_str argv[] = {outcap_cstr(argument)};
    outcap_reply *reply;
    assert(!outcap_run(argv, 1, NONE, NONE, NULL, &reply, NULL) && !outcap_reply_failed(reply));
    outcap_reply_free(reply);
}

static void run_popen(void) {
    FILE *output = popen(argument, "r");
    assert(output && fgetc(output) == EOF && pclose(output) == 0);
}

static void fit(void) {
    outcap_reply *reply;
    assert(!outcap_fit(input, NONE, &reply, NULL) && outcap_reply_json(reply).len > 0);
    outcap_reply_free(reply);
}

static void write_file(void) {
    FILE *file = tmpfile();
    assert(file && fwrite(input.ptr, 1, input.len, file) == input.len && fclose(file) == 0);
}

static void clean(void) {
    outcap_buffer *text;
    assert(!outcap_clean(input, NONE, &text, NULL) && outcap_buffer_str(text).len < input.len);
    outcap_buffer_free(text);
}

// A line at a time, since regexec measures its whole string on every call.
static void clean_regex(void) {
    static regex_t escapes;
    static bool is_compiled;
    if (!is_compiled) assert(!regcomp(&escapes, "\x1b\\[[0-?]*[ -/]*[@-~]", REG_EXTENDED));
    is_compiled = true;
    char *text = strndup(input.ptr, input.len), *end = text, *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        regmatch_t match;
        for (; !regexec(&escapes, line, 1, &match, 0); line += match.rm_eo)
            end = (char *)memmove(end, line, (size_t)match.rm_so) + match.rm_so;
        size_t len = strlen(line);
        end = (char *)memmove(end, line, len) + len;
        *end++ = '\n';
    }
    assert((size_t)(end - text) < input.len);
    free(text);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void read_input(FILE *file) {
    fseek(file, 0, SEEK_END);
    size_t len = (size_t)ftell(file);
    char *bytes = malloc(len);
    rewind(file);
    input = (outcap_str){bytes, fread(bytes, 1, len, file)};
    fclose(file);
}

#define JOB(name) if (strcmp(argv[1], #name) == 0) job = name

int main(int argc, char **argv) {
    void (*volatile job)(void) = NULL;
    assert(argc == 3);
    JOB(say); JOB(nothing); JOB(two_threads); JOB(one_thread); JOB(run); JOB(run_popen);
    JOB(fit); JOB(write_file); JOB(clean); JOB(clean_regex);
    argument = argv[2];
    if (argument[0] == '/') read_input(fopen(argument, "rb"));

    double best = 1e9, spent = 0;
    for (long calls = 1; spent < 0.15;) {
        double start = now();
        for (long n = 0; n < calls; n++) job();
        double seconds = now() - start, each = seconds / (double)(calls * count);
        if (each > 0 && each < best) best = each;
        spent += seconds;
        if (seconds < 0.01) calls *= 2;
    }
    printf("{\"seconds\": %g}\n", best);
    return 0;
}
