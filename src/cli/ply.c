#include "cli/ply.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum {
    MAX_PROPERTIES = 256
};

/* The sizes are in bytes. Only a list has a count. */
struct property {
    size_t count_size, size;
};

struct element {
    double count;
    struct property properties[MAX_PROPERTIES];
    size_t property_count;
};

struct body {
    const struct model_files *files;
    const char *place, *end;
    bool is_text, is_big_endian;
};

static size_t size_of(const char *type) {
    static const char *const names[] = {" char uchar int8 uint8 ", " short ushort int16 uint16 ",
                                        " int uint float int32 uint32 float32 ", " double float64 "};
    char word[40];
    snprintf(word, sizeof word, " %s ", type);
    for (size_t index = 0; index < sizeof names / sizeof *names; index++)
        if (strstr(names[index], word)) return (size_t)1 << index;
    return 0;
}

static bool is_cut_short(const struct body *body) {
    return model_fail(body->files, "it is cut short: it holds less than its header lists");
}

/* The value of a binary number is right only for a count. */
static bool read_number(struct body *body, size_t size, double *value) {
    if (body->is_text) body->place += strspn(body->place, BLANKS);
    if ((size_t)(body->end - body->place) < (body->is_text ? 1 : size)) return is_cut_short(body);
    if (body->is_text) {
        char *end;
        *value = strtod(body->place, &end);
        if (end == body->place || !strchr(BLANKS, *end))
            return model_fail(body->files, "'%.*s' is not a number", (int)strcspn(body->place, BLANKS),
                              body->place);
        body->place = end;
        return true;
    }
    *value = 0;
    for (size_t index = 0; index < size; index++)
        *value = *value * 256 + (unsigned char)body->place[body->is_big_endian ? index : size - 1 - index];
    body->place += size;
    return true;
}

static bool pass_property(struct body *body, struct property property) {
    double count = 1, value;
    if (property.count_size && !read_number(body, property.count_size, &count)) return false;
    if (!(count >= 1)) return model_fail(body->files, "it has a face or another list with nothing in it");
    for (size_t index = 0; (double)index < count; index++)
        if (!read_number(body, property.size, &value)) return false;
    return true;
}

static bool pass_element(struct body *body, const struct element *element) {
    if (element->count > 0 && element->property_count == 0)
        return model_fail(body->files, "its header has an element with no properties");
    for (size_t item = 0; (double)item < element->count; item++)
        for (size_t index = 0; index < element->property_count; index++)
            if (!pass_property(body, element->properties[index])) return false;
    return true;
}

/* An element's data is passed over when the next one starts, since its properties are known by then. */
static bool read_header_line(struct body *body, struct element *element, const char *line) {
    char words[4][32] = {""};
    sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
    if (strcmp(words[0], "format") == 0) {
        body->is_text = strcmp(words[1], "ascii") == 0;
        body->is_big_endian = strcmp(words[1], "binary_big_endian") == 0;
    } else if (strcmp(words[0], "element") == 0) {
        if (!pass_element(body, element)) return false;
        element->count = strtod(words[2], NULL);
        element->property_count = 0;
    } else if (strcmp(words[0], "property") == 0) {
        bool is_list = strcmp(words[1], "list") == 0;
        struct property property = {is_list ? size_of(words[2]) : 0, size_of(words[is_list ? 3 : 1])};
        if (!property.size || (is_list && !property.count_size) || element->property_count == MAX_PROPERTIES)
            return model_fail(body->files, "cannot use '%s' of its header", line);
        element->properties[element->property_count++] = property;
    }
    return true;
}

bool ply_check(struct model_files *files) {
    const struct model_file *file = files->items;
    const char *header_end = strstr(file->bytes, "\nend_header");
    const char *last = header_end ? strchr(header_end + 1, '\n') : NULL;
    if (!last) return model_fail(files, "it is cut short, or is not PLY: it has no line 'end_header'");
    struct body body = {files, last + 1, .end = file->bytes + file->size};
    struct element element = {0};
    for (const char *start = file->bytes; start < header_end; start = strchr(start, '\n') + 1) {
        char line[160];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(start, "\r\n"), start);
        if (!read_header_line(&body, &element, line)) return false;
    }
    return pass_element(&body, &element);
}
