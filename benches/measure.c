// Runs a command, and writes its wall seconds and peak KiB to a file.
//
// A child's peak starts at its parent's size, so the parent must be as small as this.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    double start = now();
    if (fork() == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (wait3(&status, 0, &usage) < 0) return 2;
    double seconds = now() - start;
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    FILE *report = fopen(argv[1], "w");
    if (!report) return 2;
    fprintf(report, "%.9f %ld\n", seconds, usage.ru_maxrss);
    fclose(report);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
