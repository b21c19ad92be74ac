/* What is different on Windows, as a host of salvo.dll with no manifest sees it. It works in the current
 * folder. */
#include <salvo.h>

#ifdef _WIN32

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>
#include <xmmintrin.h>

#define FOLDER L"p\u00e5\u5f3e"
#define FOLDER_UTF8 "p\xc3\xa5\xe5\xbc\xbe"

static salvo_engine *engine;
static char printed[256];
static unsigned mode_in_log;

#define REQUIRE(condition) require(condition, #condition, __LINE__)
static void require(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s\n%s\n%s\n", __FILE__, line, condition, printed, salvo_engine_error(engine));
    exit(EXIT_FAILURE);
}

static void keep_line(void *context, salvo_log_level level, const char *text) {
    (void)context, (void)level;
    snprintf(printed, sizeof printed, "%s", text);
    mode_in_log = _mm_getcsr();
}

static void restart(void) {
    salvo_engine_destroy(engine);
    salvo_engine_def def = salvo_engine_def_default();
    def.log = keep_line;
    REQUIRE(salvo_engine_create(&def, &engine) == SALVO_OK);
}

static void write_file(const wchar_t *path, const char *text) {
    FILE *file = _wfopen(path, L"wb");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static double life_time(void) {
    salvo_value value;
    bool is_defined = salvo_definition_get(engine, "projectile", "dart", "maxLifeTime", &value) == SALVO_OK;
    return is_defined ? value.as.number : -1;
}

static size_t reload(void) {
    size_t changed;
    REQUIRE(salvo_reload(engine, &changed) == SALVO_OK);
    return changed;
}

static void check_paths(void) {
    REQUIRE(CreateDirectoryW(FOLDER, NULL) && CreateDirectoryW(FOLDER L"\\parts", NULL));
    write_file(FOLDER L"\\parts\\life.lua", "return 1\r\n");
    write_file(FOLDER L"\\\u00e9.lua",
               "require 'salvo'.projectile 'dart' { maxLifeTime = require 'parts.life' }");
    wchar_t wide[MAX_PATH];
    char whole[3 * MAX_PATH], lifted[4 * MAX_PATH];
    REQUIRE(GetFullPathNameW(FOLDER, MAX_PATH, wide, NULL));
    REQUIRE(WideCharToMultiByte(CP_UTF8, 0, wide, -1, whole, sizeof whole, NULL, NULL));
    snprintf(lifted, sizeof lifted, "\\\\?\\%s", whole);
    const char *paths[] = {
        FOLDER_UTF8, ".\\" FOLDER_UTF8 "\\", FOLDER_UTF8 "\\parts\\..\\\xc3\xa9.lua", whole + 2, lifted,
        whole};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        restart();
        REQUIRE(salvo_load(engine, paths[i]) == SALVO_OK && life_time() == 1);
    }
    /* Another spelling is the same file, so it does not define the dart twice. */
    REQUIRE(salvo_load(engine, "P\xc3\xa5\xe5\xbc\xbe/\xc3\xa9.LUA") == SALVO_OK);
    REQUIRE(salvo_load(engine, "no\\such.lua") == SALVO_ERROR_FILE);
    REQUIRE(strstr(salvo_engine_error(engine), "'no/such.lua': No such file"));
    REQUIRE(salvo_load(engine, "\xe5.lua") == SALVO_ERROR_FILE);
}

static void check_long_path(void) {
    wchar_t wide[1024] = L"\\\\?\\";
    char path[1024] = ".";
    REQUIRE(GetFullPathNameW(L".", MAX_PATH, wide + 4, NULL));
    for (int depth = 0; depth < 12; depth++) {
        REQUIRE(CreateDirectoryW(wcscat(wide, L"\\a_folder_with_quite_a_long_name"), NULL));
        strcat(path, "\\a_folder_with_quite_a_long_name");
    }
    write_file(wcscat(wide, L"\\dart.lua"), "require 'salvo'.projectile 'dart' { maxLifeTime = 9 }");
    restart();
    REQUIRE(salvo_load(engine, path) == SALVO_OK && life_time() == 9);
}

static void check_reload(void) {
    const wchar_t *life = FOLDER L"\\parts\\life.lua";
    restart();
    Sleep(100); /* Until then the files are too new for their stamps to be trusted. */
    REQUIRE(salvo_load(engine, FOLDER_UTF8) == SALVO_OK && reload() == 0);
    write_file(life, "return 2\r\n");
    Sleep(100);
    REQUIRE(reload() == 1 && life_time() == 2);

    /* One editor moves a new file over the old one, and another locks it while it writes. */
    write_file(L"new", "return 3");
    REQUIRE(MoveFileExW(L"new", life, MOVEFILE_REPLACE_EXISTING) && reload() == 1 && life_time() == 3);
    HANDLE locked = CreateFileW(life, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    DWORD count;
    REQUIRE(WriteFile(locked, "return 4", 8, &count, NULL) && reload() == 0 && life_time() == 3);
    REQUIRE(CloseHandle(locked) && reload() == 1 && life_time() == 4);

    REQUIRE(DeleteFileW(FOLDER L"\\\u00e9.lua") && reload() == 1 && life_time() == -1);
    REQUIRE(MoveFileW(FOLDER, L"renamed"));
}

static bool prints(const char *source, const char *wanted) {
    return salvo_run_string(engine, source, "test", NULL, 0) == SALVO_OK && strcmp(printed, wanted) == 0;
}

static void check_thread_state(void) {
    restart();
    REQUIRE(setlocale(LC_ALL, "German") && *localeconv()->decimal_point == ',');
    REQUIRE(prints("print(0.5 .. '', 'a' < 'B')", "0.5\tfalse"));
    REQUIRE(*localeconv()->decimal_point == ',' && setlocale(LC_ALL, "C"));

    unsigned usual = _mm_getcsr(), odd = _MM_MASK_MASK | _MM_ROUND_UP | _MM_FLUSH_ZERO_ON,
             flags = _MM_EXCEPT_MASK;
    _mm_setcsr(odd);
    REQUIRE(prints("local one = 1.0 print(one + 1e-30 == one, one * 1e-300 * 1e-20 > 0)", "true\ttrue"));
    REQUIRE((_mm_getcsr() & ~flags) == odd && (mode_in_log & ~flags) == odd);
    _mm_setcsr(usual);

    /* The root is just under halfway between two doubles, and rounding twice goes to the upper one. */
    REQUIRE(prints("print(math.sqrt(0x1.fffffffffffffp1) < 2)", "true"));
}

int main(void) {
    check_paths();
    check_long_path();
    check_reload();
    check_thread_state();
    salvo_engine_destroy(engine);
    return 0;
}

#endif
