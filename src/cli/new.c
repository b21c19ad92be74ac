/* `salvo new DIR` copies lua/template and the editor definitions into a folder: all of them, or none. */
#include "base/system.h"
#include "cli/process.h"
#include "cli/tool.h"
#include "cli/tool_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 255

/* Where embedded files go, by the start of their paths. The first match counts. */
static const struct {
    const char *from, *to;
} PLACES[] = {{"template/luarc", ".luarc"},
              {"template/busted.lua", ".busted"},
              {"template/", ""},
              {"types/", ".salvo/types/"}};

/* False for a file that is not part of a new folder. */
static bool find_place(const char *folder, const struct embedded_file *file, char path[SYSTEM_PATH_BYTES]) {
    const char *slash = system_is_separator(folder[strlen(folder) - 1]) ? "" : "/";
    for (size_t index = 0; index < sizeof PLACES / sizeof *PLACES; index++) {
        size_t length = strlen(PLACES[index].from);
        if (strncmp(file->path, PLACES[index].from, length) != 0) continue;
        snprintf(path, SYSTEM_PATH_BYTES, "%s%s%s%s", folder, slash, PLACES[index].to, file->path + length);
        return true;
    }
    return false;
}

static bool is_clear(const char *folder) {
    size_t taken = 0;
    for (size_t index = 0; index < tool_file_count; index++) {
        char path[SYSTEM_PATH_BYTES];
        if (!find_place(folder, &tool_files[index], path) || !process_path_is_taken(path)) continue;
        fprintf(stderr, "salvo new: '%s' exists already\n", path);
        taken++;
    }
    return taken == 0;
}

/* What has been made so far, in order, so that a failure can take it back. */
struct trail {
    char **paths;
    size_t count;
};

static bool remember(struct trail *trail, const char *path) {
    char **paths = realloc(trail->paths, (trail->count + 1) * sizeof *paths);
    if (!paths) return false;
    trail->paths = paths;
    paths[trail->count] = strdup(path);
    return paths[trail->count++] != NULL;
}

static bool make_parents(struct trail *trail, char *path) {
    for (char *end = path + 1; *end; end++) {
        char separator = *end;
        if (!system_is_separator(separator)) continue;
        /* The start of a path on Windows, such as a drive or a server, can be neither found nor made. */
        bool is_root = IS_WINDOWS &&
                       (end[-1] == ':' || (system_is_separator(path[0]) && system_is_separator(path[1]) &&
                                           (end == path + 1 || end == path + 2 + strcspn(path + 2, "/\\"))));
        *end = '\0';
        bool is_there =
            is_root || process_path_is_taken(path) || (process_make_folder(path) && remember(trail, path));
        *end = separator;
        if (!is_there) return false;
    }
    return true;
}

static bool write_new_file(struct trail *trail, char *path, const struct embedded_file *source) {
    FILE *file = make_parents(trail, path) ? process_make_file(path) : NULL;
    if (!file) return false;
    bool is_written =
        remember(trail, path) && fwrite(source->text, 1, source->length, file) == source->length;
    return fclose(file) == 0 && is_written;
}

static bool write_all(const char *folder) {
    struct trail trail = {0};
    bool is_written = true;
    for (size_t index = 0; index < tool_file_count && is_written; index++) {
        char path[SYSTEM_PATH_BYTES];
        if (!find_place(folder, &tool_files[index], path)) continue;
        is_written = write_new_file(&trail, path, &tool_files[index]);
        if (!is_written) fprintf(stderr, "salvo new: cannot write '%s': %s\n", path, strerror(errno));
    }
    while (trail.count > 0) {
        char *path = trail.paths[--trail.count];
        if (!is_written && path) process_remove(path);
        free(path);
    }
    free(trail.paths);
    return is_written;
}

static enum exit_status new_main(int count, char **arguments) {
    const struct option options[] = {{0}};
    struct tool tool = {.command = &new_command, .options = options};
    enum exit_status status;
    if (!tool_parse(&tool, count, arguments, &status)) return status;
    if (tool.operand_count == 0 || !tool.operands[0][0])
        return usage_error(tool.command, "which folder should it make?");
    if (tool.operand_count > 1) return usage_error(tool.command, "unexpected '%s'", tool.operands[1]);
    const char *folder = tool.operands[0];
    if (strlen(folder) > SYSTEM_PATH_BYTES - LONGEST_NAME)
        return usage_error(tool.command, "the path is too long");
    if (!is_clear(folder) || !write_all(folder)) {
        fputs("Nothing was changed.\n", stderr);
        return STATUS_FAILURE;
    }
    printf("Made '%s'. In that folder, try:\n"
           "  salvo check .\n"
           "  salvo plot . shell\n"
           "  salvo run scenes/practice.lua\n"
           "  busted\n",
           folder);
    return STATUS_SUCCESS;
}

const struct command new_command = {
    .name = "new",
    .operands = "DIR",
    .summary = "Make a small working script folder, with a spec and editor settings.",
    .run = new_main,
};
