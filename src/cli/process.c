/* On Windows, salvo.manifest makes the arguments and the C library's paths UTF-8. */
#include "cli/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A signal handler has no other way to reach the program. */
static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    is_interrupted = true;
}

bool process_is_interrupted(void) {
    return is_interrupted;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

static UINT shell_code_page;

static void restore_code_page(void) {
    fflush(stdout);
    SetConsoleOutputCP(shell_code_page);
}

void process_prepare_output(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    shell_code_page = GetConsoleOutputCP();
    if (shell_code_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_code_page);
}

bool process_has_terminal(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double process_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

void process_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1000) + 1);
}

void process_catch_interrupt(void) {
    signal(SIGINT, note_interrupt);
    signal(SIGBREAK, note_interrupt);
}

bool process_path_is_taken(const char *path) {
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

bool process_make_folder(const char *path) {
    return _mkdir(path) == 0;
}

/* The old msvcrt.dll does not know fopen's "x". */
FILE *process_make_file(const char *path) {
    int descriptor = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

bool process_flush_file(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool process_move_file(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

void process_remove(const char *path) {
    if (remove(path) != 0) _rmdir(path);
}

#else

#include <time.h>
#include <unistd.h>

void process_prepare_output(void) {
}

bool process_has_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

double process_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void process_sleep(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

void process_catch_interrupt(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool process_path_is_taken(const char *path) {
    struct stat existing;
    return lstat(path, &existing) == 0;
}

bool process_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

FILE *process_make_file(const char *path) {
    return fopen(path, "wbx");
}

bool process_flush_file(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool process_move_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void process_remove(const char *path) {
    remove(path);
}

#endif
