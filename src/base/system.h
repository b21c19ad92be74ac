/* All that differs between operating systems: files, threads and the locale. system_posix.c and
 * system_windows.c implement it. Paths are UTF-8. An int that is returned is 0, or a value of errno. */
#ifndef SALVO_BASE_SYSTEM_H
#define SALVO_BASE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef _WIN32
#define IS_WINDOWS true
#ifndef strcasecmp
#define strcasecmp _stricmp
#endif
#else
#define IS_WINDOWS false
#include <pthread.h>
#include <strings.h>
#endif

/* ---- Files ---- */

enum {
    SYSTEM_PATH_BYTES = 4096
};

typedef intptr_t system_file;
#define SYSTEM_NO_FILE ((system_file)-1)

struct file_time {
    int64_t seconds, nanoseconds;
};

struct file_facts {
    bool is_folder, is_regular, is_deleted;
    uint64_t identity, size;
    struct file_time written, changed; /* A move sets only the second. */
};

static inline bool system_is_separator(char character) {
    return character == '/' || (IS_WINDOWS && character == '\\');
}

int system_path_facts(const char *path, struct file_facts *facts);
int system_check_readable(const char *path);
/* The same for every path to one file. False if there is no such file. */
bool system_real_path(const char *path, char real[SYSTEM_PATH_BYTES]);
/* By the clock that files are stamped with, either way from now. */
double system_seconds_from(struct file_time time);
void system_error_text(int reason, char *text, size_t size);

/* For reading. On failure the file is SYSTEM_NO_FILE. */
int system_open(const char *path, system_file *file);
int system_file_facts(system_file file, struct file_facts *facts);
/* The count is 0 at the end. */
int system_read(system_file file, char *bytes, size_t room, size_t *count);
/* Whether it can stay open for good, in the way of neither the host nor an editor. */
bool system_can_keep_open(system_file file);
void system_close(system_file file);

/* Calls `visit` for each entry until it gives false. False if the path is not a folder. */
struct folder_entry;
typedef bool folder_visit(void *context, const char *name, const struct folder_entry *entry);
bool system_list(const char *path, folder_visit *visit, void *context);
bool system_entry_is_folder(const struct folder_entry *entry);

/* ---- Threads ---- */

#ifdef _WIN32
typedef void *system_lock, *system_signal, *system_thread_id;
#else
typedef pthread_mutex_t system_lock;
typedef pthread_cond_t system_signal;
typedef pthread_t system_thread_id;
#endif

struct system_thread {
    void (*run)(void *context);
    void *context;
    system_thread_id id;
};

/* The struct must stay where it is until it is joined. */
bool system_thread_start(struct system_thread *thread);
void system_thread_join(struct system_thread *thread);

void system_lock_init(system_lock *lock);
void system_lock_take(system_lock *lock);
void system_lock_release(system_lock *lock);
void system_lock_free(system_lock *lock);

/* A condition variable. */
void system_signal_init(system_signal *signal);
void system_signal_wait(system_signal *signal, system_lock *lock);
void system_signal_wake_all(system_signal *signal);
void system_signal_free(system_signal *signal);

/* ---- The locale ---- */

/* Puts the calling thread in the "C" locale, and back. The calls do not nest. It starts as all zeros. */
struct system_locale {
#ifdef _WIN32
    char host_name[1024]; /* Empty if the host's is "C" already. */
    int host_mode;
#else
    void *c, *host;
#endif
};

bool system_locale_init(struct system_locale *locale);
void system_locale_enter(struct system_locale *locale);
void system_locale_leave(struct system_locale *locale);
void system_locale_free(struct system_locale *locale);

#endif
