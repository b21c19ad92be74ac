/* Drops the Check tests listed in the file $LEFT_OUT, and notes each in the file $MATCHED. A release's suites
 * are compiled to call this in place of Check's _tcase_add_test. */
#include <check.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 1024
};

static FILE *open_named_by(const char *variable, const char *mode) {
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, mode) : NULL;
    if (!file) {
        (void)fprintf(stderr, "cannot open the file $%s\n", variable);
        exit(EXIT_FAILURE);
    }
    return file;
}

static bool is_listed(const char *entry) {
    FILE *list = open_named_by("LEFT_OUT", "r");
    char line[LONGEST_LINE];
    bool found = false;
    while (!found && fgets(line, sizeof line, list))
        found = strcmp(line, entry) == 0;
    (void)fclose(list);
    return found;
}

void add_unless_left_out(TCase *group, const TTest *test, int signal, int status, int first, int end) {
    const char *slash = strrchr(test->file, '/');
    char entry[LONGEST_LINE];
    (void)snprintf(entry, sizeof entry, "%s | %s\n", slash ? slash + 1 : test->file, test->name);
    if (!is_listed(entry)) {
        _tcase_add_test(group, test, signal, status, first, end);
        return;
    }
    FILE *matched = open_named_by("MATCHED", "a");
    (void)fputs(entry, matched);
    (void)fclose(matched);
}
