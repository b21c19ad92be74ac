#include "options.h"

#include "base/system.h"
#include "salvo.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_SIDE 64
#define LARGEST_SIDE 8192
#define USUAL_SCREENSHOT_FRAMES 300

static const char help[] =
    "Usage: salvo-demo [OPTION...] [DIR]\n"
    "Play Salvo's scenes, or the scripts in DIR. They reload as you save them.\n\n"
    "Options:\n"
    "  --scene NAME       Start with this scene instead of the menu.\n"
    "  --level FILE       Use this mesh as the range: OBJ, glTF, FBX, STL or PLY.\n"
    "  --bulletml FILE    Play this BulletML file, as if it were dropped on the window.\n"
    "  --save-file FILE   Where F6 saves and F9 loads. [in your data folder]\n"
    "  --size WxH         The window's size. [1280x720]\n"
    "  --quality low|high Smooth edges and sharp shadows, or not. [by the driver]\n"
    "  --debug            Start with the debug view on.\n"
    "  --seed N           The seed of the worlds and of random input. [0]\n"
    "  --frames N         End after N frames of 1/60 s, played as fast as possible.\n"
    "  --seconds N        The same, after N simulated seconds.\n"
    "  --screenshot FILE  Save the last frame as a PNG. [with --frames 300]\n"
    "  --draw-every N     Draw only every Nth frame.\n"
    "  --random-input     Press keys and move the mouse at random.\n"
    "  --json             Write events to stdout as JSON lines.\n"
    "  --memory           Report memory use every ten simulated seconds.\n"
    "  --help             Print this help.\n"
    "  --version          Print the version.\n";

enum exit_status usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("salvo-demo: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry 'salvo-demo --help'.\n", stderr);
    va_end(arguments);
    return STATUS_USAGE;
}

/* Gives what follows the digits, or NULL. */
static const char *read_digits(const char *text, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !errno ? end : NULL;
}

static enum exit_status read_count(const char *name, const char *text, unsigned least, uint64_t *number) {
    const char *end = read_digits(text, number);
    if (end && !*end && *number >= least) return STATUS_SUCCESS;
    return usage_error("--%s must be a whole number from %u, not '%s'", name, least, text);
}

static enum exit_status read_size(const char *text, struct options *options) {
    uint64_t width, height = 0;
    const char *rest = read_digits(text, &width);
    rest = rest && *rest == 'x' ? read_digits(rest + 1, &height) : NULL;
    if (!rest || *rest || width < SMALLEST_SIDE || height < SMALLEST_SIDE || width > LARGEST_SIDE ||
        height > LARGEST_SIDE)
        return usage_error("--size must be like 1280x720, with sides from %d to %d, not '%s'", SMALLEST_SIDE,
                           LARGEST_SIDE, text);
    options->width = (int)width;
    options->height = (int)height;
    return STATUS_SUCCESS;
}

static enum exit_status read_option(int letter, const char *name, const char *value,
                                    struct options *options) {
    switch (letter) {
    case 'c': options->scene = value; break;
    case 'l': options->level = value; break;
    case 'b': options->bulletml = value; break;
    case 'a': options->save_file = value; break;
    case 'o': options->screenshot = value; break;
    case 'd': options->starts_in_debug = true; break;
    case 'r': options->has_random_input = true; break;
    case 'j': options->prints_events = true; break;
    case 'm': options->prints_memory = true; break;
    case 'z': return read_size(value, options);
    case 's': return read_count(name, value, 0, &options->seed);
    case 'f': return read_count(name, value, 1, &options->frames);
    case 't': return read_count(name, value, 1, &options->seconds);
    case 'e': return read_count(name, value, 1, &options->draw_every);
    default:
        options->quality = value;
        if (strcmp(value, "low") != 0 && strcmp(value, "high") != 0)
            return usage_error("--quality must be low or high, not '%s'", value);
    }
    return STATUS_SUCCESS;
}

static enum exit_status check_path(const char *path, bool wants_folder) {
    struct file_facts file;
    if (!path) return STATUS_SUCCESS;
    int reason = system_path_facts(path, &file);
    if (reason) return usage_error("cannot read '%s': %s", path, strerror(reason));
    if (file.is_folder == wants_folder) return STATUS_SUCCESS;
    return usage_error("'%s' is not %s", path, wants_folder ? "a folder of scripts" : "an OBJ file");
}

static enum exit_status finish(struct options *options, int count, char **operands) {
    if (count > 1) return usage_error("unexpected '%s'; it plays one folder", operands[1]);
    if (count == 1) options->folder = operands[0];
    if (options->screenshot && !options_have_end(options)) options->frames = USUAL_SCREENSHOT_FRAMES;
    if (!options->scene && (options->level || options->folder)) options->scene = "range";
    enum exit_status status = check_path(options->folder, true);
    return status == STATUS_SUCCESS ? check_path(options->level, false) : status;
}

static const struct option {
    const char *name;
    bool takes_value;
    char letter;
} known[] = {
    {"scene", true, 'c'},         {"level", true, 'l'},      {"bulletml", true, 'b'},
    {"save-file", true, 'a'},     {"size", true, 'z'},       {"quality", true, 'q'},
    {"debug", false, 'd'},        {"seed", true, 's'},       {"frames", true, 'f'},
    {"seconds", true, 't'},       {"screenshot", true, 'o'}, {"draw-every", true, 'e'},
    {"random-input", false, 'r'}, {"json", false, 'j'},      {"memory", false, 'm'},
    {"help", false, 'h'},         {"version", false, 'v'},
};

/* The start of a name will do, if only one has it. */
static const struct option *find_option(const char *argument, size_t length) {
    const struct option *found = NULL;
    if (strcmp(argument, "-h") == 0) return find_option("--help", strlen("--help"));
    for (size_t i = 0; argument[1] == '-' && i < sizeof known / sizeof *known; i++) {
        if (strncmp(known[i].name, argument + 2, length - 2) != 0) continue;
        if (found) return NULL;
        found = &known[i];
    }
    return found;
}

bool options_parse(int count, char **arguments, struct options *options, enum exit_status *status) {
    *options = (struct options){.width = 1280, .height = 720};
    *status = STATUS_SUCCESS;
    int operand_count = 0;
    bool takes_options = true;
    for (int index = 1; index < count; index++) {
        char *argument = arguments[index];
        if (!takes_options || argument[0] != '-' || !argument[1]) {
            arguments[1 + operand_count++] = argument;
            continue;
        }
        takes_options = strcmp(argument, "--") != 0;
        if (!takes_options) continue;
        size_t length = strcspn(argument, "=");
        const struct option *option = find_option(argument, length);
        const char *value = argument[length] ? argument + length + 1 : NULL;
        if (option && option->takes_value && !value) value = arguments[++index];
        if (!option || (value && !option->takes_value))
            *status = usage_error("unknown option '%s'", argument);
        else if (option->takes_value && !value)
            *status = usage_error("%s needs a value", argument);
        else if (option->letter == 'h')
            fputs(help, stdout);
        else if (option->letter == 'v')
            printf("salvo-demo %s\n", salvo_version());
        else if ((*status = read_option(option->letter, option->name, value ? value : "", options)) ==
                 STATUS_SUCCESS)
            continue;
        return false;
    }
    *status = finish(options, operand_count, arguments + 1);
    return *status == STATUS_SUCCESS;
}
