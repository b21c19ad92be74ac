#include "base/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <process.h>
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#if defined(__MINGW32__) && defined(__x86_64__)
#include <emmintrin.h>

/* mingw-w64's own rounds twice, on the x87, so its last digit may differ from every other system's. This one
 * takes its place wherever the compiler makes a call, as it does without optimisation. */
double sqrt(double value) {
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(value)));
}
#endif

/* ---- Files ---- */

#define TICKS_PER_SECOND 10000000
/* Lifts the limit of 260 characters from a whole path. */
#define LONG_PREFIX L"\\\\?\\"

static int last_reason(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EACCES;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY: return ENOMEM;
    default: return EIO;
    }
}

/* It leaves room for two more characters. */
static int widen(const char *path, wchar_t whole[SYSTEM_PATH_BYTES]) {
    enum {
        ROOM = SYSTEM_PATH_BYTES - 16
    };
    wchar_t given[ROOM];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, ROOM)) return last_reason();
    DWORD length = GetFullPathNameW(given, ROOM, whole, NULL);
    if (length == 0) return last_reason();
    if (length >= ROOM) return ENAMETOOLONG;
    if (length + 2 < MAX_PATH || wcsncmp(whole, LONG_PREFIX, wcslen(LONG_PREFIX)) == 0) return 0;
    bool is_on_network = whole[0] == L'\\';
    wcscpy(given, whole + is_on_network);
    wcscat(wcscpy(whole, is_on_network ? LONG_PREFIX L"UNC" : LONG_PREFIX), given);
    return 0;
}

static bool narrow(const wchar_t *wide, char *text, int room) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, room, NULL, NULL) != 0;
}

static HANDLE handle_of(system_file file) {
    return (HANDLE)file;
}

/* It opens folders too, and keeps no other program from writing, moving or deleting. */
static int open_for(DWORD access, const char *path, system_file *file) {
    wchar_t wide[SYSTEM_PATH_BYTES];
    *file = SYSTEM_NO_FILE;
    int reason = widen(path, wide);
    if (reason) return reason;
    *file = (system_file)CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                     NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return *file == SYSTEM_NO_FILE ? last_reason() : 0;
}

int system_path_facts(const char *path, struct file_facts *facts) {
    system_file file;
    *facts = (struct file_facts){0};
    int reason = open_for(FILE_READ_ATTRIBUTES, path, &file);
    if (reason) return reason;
    reason = system_file_facts(file, facts);
    system_close(file);
    return reason;
}

int system_check_readable(const char *path) {
    system_file file;
    int reason = system_open(path, &file);
    if (!reason) system_close(file);
    return reason;
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_BYTES]) {
    wchar_t wide[SYSTEM_PATH_BYTES];
    system_file file;
    if (open_for(FILE_READ_ATTRIBUTES, path, &file) != 0) return false;
    DWORD length = GetFinalPathNameByHandleW(handle_of(file), wide, SYSTEM_PATH_BYTES, FILE_NAME_NORMALIZED);
    system_close(file);
    if (length == 0 || length >= SYSTEM_PATH_BYTES) return false;
    /* The result starts with LONG_PREFIX, and then has a drive or "UNC\server". */
    wchar_t *start = wide + wcslen(LONG_PREFIX);
    if (wcsncmp(start, L"UNC\\", 4) == 0) *(start += 2) = L'\\';
    for (wchar_t *slash = start; (slash = wcschr(slash, L'\\'));)
        *slash = L'/';
    return narrow(start, real, SYSTEM_PATH_BYTES);
}

static struct file_time time_of(int64_t ticks) {
    return (struct file_time){ticks / TICKS_PER_SECOND, ticks % TICKS_PER_SECOND * 100};
}

double system_seconds_from(struct file_time time) {
    FILETIME clock;
    GetSystemTimeAsFileTime(&clock);
    struct file_time now = time_of((int64_t)clock.dwHighDateTime << 32 | clock.dwLowDateTime);
    return fabs((double)(now.seconds - time.seconds) + (double)(now.nanoseconds - time.nanoseconds) * 1e-9);
}

/* Here each thread has a buffer of its own for strerror. */
void system_error_text(int reason, char *text, size_t size) {
    snprintf(text, size, "%s", strerror(reason));
}

int system_open(const char *path, system_file *file) {
    return open_for(GENERIC_READ, path, file);
}

int system_file_facts(system_file file, struct file_facts *facts) {
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    *facts = (struct file_facts){0};
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) return 0;
    if (!GetFileInformationByHandle(handle_of(file), &about) ||
        !GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &times, sizeof times))
        return last_reason();
    bool is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *facts = (struct file_facts){
        .is_folder = is_folder,
        .is_regular = !is_folder,
        .is_deleted = about.nNumberOfLinks == 0,
        .identity = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
        .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        .written = time_of(times.LastWriteTime.QuadPart),
        /* FAT keeps no time of change. */
        .changed =
            time_of(times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart),
    };
    return 0;
}

int system_read(system_file file, char *bytes, size_t room, size_t *count) {
    DWORD done = 0;
    bool is_read = ReadFile(handle_of(file), bytes, room < 1U << 30 ? (DWORD)room : 1U << 30, &done, NULL);
    *count = done;
    return is_read || GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_reason();
}

/* However it is shared, an open file cannot be replaced by a move, and its folder cannot be renamed. */
bool system_can_keep_open(system_file file) {
    (void)file;
    return false;
}

void system_close(system_file file) {
    CloseHandle(handle_of(file));
}

struct folder_entry {
    WIN32_FIND_DATAW found;
};

bool system_list(const char *path, folder_visit *visit, void *context) {
    wchar_t pattern[SYSTEM_PATH_BYTES];
    struct folder_entry entry;
    if (widen(path, pattern) != 0) return false;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    HANDLE search = FindFirstFileW(pattern, &entry.found);
    if (search == INVALID_HANDLE_VALUE) return false;
    do {
        char name[3 * MAX_PATH];
        if (narrow(entry.found.cFileName, name, sizeof name) && !visit(context, name, &entry)) break;
    } while (FindNextFileW(search, &entry.found));
    FindClose(search);
    return true;
}

bool system_entry_is_folder(const struct folder_entry *entry) {
    return entry->found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

/* ---- Threads ---- */

_Static_assert(sizeof(SRWLOCK) == sizeof(system_lock) && sizeof(CONDITION_VARIABLE) == sizeof(system_signal),
               "system.h leaves windows.h out, and takes each for a pointer");

static unsigned __stdcall run_thread(void *context) {
    const struct system_thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool system_thread_start(struct system_thread *thread) {
    thread->id = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->id != NULL;
}

void system_thread_join(struct system_thread *thread) {
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

void system_lock_init(system_lock *lock) {
    InitializeSRWLock((SRWLOCK *)lock);
}

void system_lock_take(system_lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void system_lock_release(system_lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void system_lock_free(system_lock *lock) {
    (void)lock;
}

void system_signal_init(system_signal *signal) {
    InitializeConditionVariable((CONDITION_VARIABLE *)signal);
}

void system_signal_wait(system_signal *signal, system_lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)signal, (SRWLOCK *)lock, INFINITE, 0);
}

void system_signal_wake_all(system_signal *signal) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)signal);
}

void system_signal_free(system_signal *signal) {
    (void)signal;
}

/* ---- The locale ---- */

bool system_locale_init(struct system_locale *locale) {
    (void)locale;
    return true;
}

/* The old msvcrt.dll has no locale for a thread, so with it the change is the whole process's. */
void system_locale_enter(struct system_locale *locale) {
    const char *name = setlocale(LC_ALL, NULL);
    locale->host_name[0] = '\0';
    if (!name || strcmp(name, "C") == 0) return;
    snprintf(locale->host_name, sizeof locale->host_name, "%s", name);
    locale->host_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
}

void system_locale_leave(struct system_locale *locale) {
    if (!locale->host_name[0]) return;
    setlocale(LC_ALL, locale->host_name);
    if (locale->host_mode == _DISABLE_PER_THREAD_LOCALE) _configthreadlocale(locale->host_mode);
}

void system_locale_free(struct system_locale *locale) {
    (void)locale;
}

#endif
