#include "base/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* ---- Files ---- */

static struct file_facts facts_of(const struct stat *status) {
    return (struct file_facts){
        .is_folder = S_ISDIR(status->st_mode),
        .is_regular = S_ISREG(status->st_mode),
        .is_deleted = status->st_nlink == 0,
        .identity = status->st_ino,
        .size = (uint64_t)status->st_size,
        .written = {status->st_mtim.tv_sec, status->st_mtim.tv_nsec},
        .changed = {status->st_ctim.tv_sec, status->st_ctim.tv_nsec},
    };
}

int system_path_facts(const char *path, struct file_facts *facts) {
    struct stat status = {0};
    int reason = stat(path, &status) == 0 ? 0 : errno;
    *facts = facts_of(&status);
    return reason;
}

int system_check_readable(const char *path) {
    return access(path, R_OK) == 0 ? 0 : errno;
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_BYTES]) {
    return realpath(path, real) != NULL;
}

double system_seconds_from(struct file_time time) {
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0) return INFINITY;
    return fabs((double)(now.tv_sec - time.seconds) + (double)(now.tv_nsec - time.nanoseconds) * 1e-9);
}

void system_error_text(int reason, char *text, size_t size) {
    if (strerror_r(reason, text, size) != 0) text[0] = '\0';
}

int system_open(const char *path, system_file *file) {
    *file = open(path, O_RDONLY | O_CLOEXEC);
    return *file >= 0 ? 0 : errno;
}

int system_file_facts(system_file file, struct file_facts *facts) {
    struct stat status = {0};
    int reason = fstat((int)file, &status) == 0 ? 0 : errno;
    *facts = facts_of(&status);
    return reason;
}

int system_read(system_file file, char *bytes, size_t room, size_t *count) {
    ssize_t result;
    do
        result = read((int)file, bytes, room);
    while (result < 0 && errno == EINTR);
    *count = result > 0 ? (size_t)result : 0;
    return result < 0 ? errno : 0;
}

/* Descriptors belong to the host. All engines together keep to the lowest quarter of those that it may have,
 * and stay well clear of the 1,024 that select() can name. */
bool system_can_keep_open(system_file file) {
    enum {
        SHARE_OF_DESCRIPTORS = 4,
        DESCRIPTOR_LIMIT = 256
    };
    long allowed = sysconf(_SC_OPEN_MAX);
    return file < DESCRIPTOR_LIMIT && (allowed <= 0 || file < allowed / SHARE_OF_DESCRIPTORS);
}

void system_close(system_file file) {
    close((int)file);
}

struct folder_entry {
    DIR *folder;
    const char *name;
};

bool system_list(const char *path, folder_visit *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!visit(context, entry->d_name, &(struct folder_entry){folder, entry->d_name})) break;
    closedir(folder);
    return true;
}

bool system_entry_is_folder(const struct folder_entry *entry) {
    struct stat status;
    return fstatat(dirfd(entry->folder), entry->name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

/* ---- Threads ---- */

static void *run_thread(void *context) {
    const struct system_thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

bool system_thread_start(struct system_thread *thread) {
    return pthread_create(&thread->id, NULL, run_thread, thread) == 0;
}

void system_thread_join(struct system_thread *thread) {
    pthread_join(thread->id, NULL);
}

void system_lock_init(system_lock *lock) {
    pthread_mutex_init(lock, NULL);
}

void system_lock_take(system_lock *lock) {
    pthread_mutex_lock(lock);
}

void system_lock_release(system_lock *lock) {
    pthread_mutex_unlock(lock);
}

void system_lock_free(system_lock *lock) {
    pthread_mutex_destroy(lock);
}

void system_signal_init(system_signal *signal) {
    pthread_cond_init(signal, NULL);
}

void system_signal_wait(system_signal *signal, system_lock *lock) {
    pthread_cond_wait(signal, lock);
}

void system_signal_wake_all(system_signal *signal) {
    pthread_cond_broadcast(signal);
}

void system_signal_free(system_signal *signal) {
    pthread_cond_destroy(signal);
}

/* ---- The locale ---- */

bool system_locale_init(struct system_locale *locale) {
    locale->c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return locale->c != NULL;
}

void system_locale_enter(struct system_locale *locale) {
    locale->host = uselocale(locale->c);
}

void system_locale_leave(struct system_locale *locale) {
    uselocale(locale->host);
}

void system_locale_free(struct system_locale *locale) {
    if (locale->c) freelocale(locale->c);
}

#endif
