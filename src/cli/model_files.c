#include "cli/model_files.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool model_fail(const struct model_files *files, const char *format, ...) {
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    salvo_import_fail(files->import, reason);
    return false;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const struct model_file *find_file(const struct model_files *files, const char *name) {
    for (size_t index = 0; index < files->count; index++)
        if (strcmp(files->items[index].name, name) == 0) return &files->items[index];
    return NULL;
}

static struct model_file *read_file(struct model_files *files, const char *name, const char *path) {
    struct model_file file = {0};
    file.bytes = salvo_import_read(files->import, path, &file.size);
    if (!file.bytes) return NULL;
    struct model_file *items = realloc(files->items, (files->count + 1) * sizeof *items);
    if (items) files->items = items;
    file.name = items ? strdup(name) : NULL;
    if (!file.name) {
        model_fail(files, "out of memory");
        return NULL;
    }
    items[files->count] = file;
    return &items[files->count++];
}

/* assimp is not told the folder, so it asks for other files by their URIs alone. */
bool model_files_read_first(struct model_files *files) {
    struct model_file *file = read_file(files, files->path + folder_length(files->path), files->path);
    if (!file) return false;
    size_t mark = strlen(BYTE_ORDER_MARK);
    bool is_text = strlen(file->bytes) == file->size;
    if (is_text && strncmp(file->bytes, BYTE_ORDER_MARK, mark) == 0) {
        file->bytes += mark;
        file->size -= mark;
    }
    return file->size > 0 || model_fail(files, "it is empty");
}

/* A '%' that starts no escape stays, as some exporters write names as they are. */
static void decode_uri(const char *uri, char *text) {
    while (*uri) {
        bool is_escape = *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        long code = is_escape ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : 0;
        *text++ = (char)(code ? code : *uri);
        uri += code ? 3 : 1;
    }
    *text = '\0';
}

const struct model_file *model_files_read_uri(struct model_files *files, const char *uri) {
    const struct model_file *file = find_file(files, uri);
    if (file) return file;
    size_t folder = uri[0] == '/' ? 0 : folder_length(files->path);
    char *path = malloc(folder + strlen(uri) + 1);
    if (!path) {
        model_fail(files, "out of memory");
        return NULL;
    }
    memcpy(path, files->path, folder);
    decode_uri(uri, path + folder);
    if (files->observer) files->observer->note_file(files->observer->context, path);
    file = read_file(files, uri, path);
    free(path);
    return file;
}

void model_files_free(struct model_files *files) {
    for (size_t index = 0; index < files->count; index++)
        free(files->items[index].name);
    free(files->items);
}

/* ---- As assimp sees them ---- */

struct stream {
    struct aiFile functions; /* First, so that a pointer to it is one to the stream. */
    const struct model_file *file;
    size_t place;
};

static size_t read_stream(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    struct stream *stream = (struct stream *)handle;
    size_t available = size ? (stream->file->size - stream->place) / size : 0;
    if (count > available) count = available;
    if (count > 0) memcpy(buffer, stream->file->bytes + stream->place, size * count);
    stream->place += size * count;
    return count;
}

static size_t tell_place(struct aiFile *handle) {
    return ((struct stream *)handle)->place;
}

static size_t tell_size(struct aiFile *handle) {
    return ((struct stream *)handle)->file->size;
}

/* An offset that goes backwards has wrapped around, and so does the sum. */
static enum aiReturn seek_stream(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    struct stream *stream = (struct stream *)handle;
    size_t size = stream->file->size;
    size_t place = offset + (origin == aiOrigin_CUR ? stream->place : origin == aiOrigin_END ? size : 0);
    if (place > size) return aiReturn_FAILURE;
    stream->place = place;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *system, const char *name, const char *mode) {
    const struct model_file *file = find_file((const struct model_files *)(void *)system->UserData, name);
    struct stream *stream = file && mode[0] == 'r' ? malloc(sizeof *stream) : NULL;
    if (!stream) return NULL;
    *stream = (struct stream){
        {.ReadProc = read_stream, .TellProc = tell_place, .FileSizeProc = tell_size, .SeekProc = seek_stream},
        .file = file};
    return &stream->functions;
}

static void close_stream(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    free(handle);
}

struct aiFileIO model_files_for_assimp(struct model_files *files) {
    return (struct aiFileIO){open_stream, close_stream, (aiUserData)files};
}
