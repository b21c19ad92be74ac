/* What the command and the demo need of the operating system, beyond what the library does. */
#ifndef SALVO_CLI_PROCESS_H
#define SALVO_CLI_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* Makes the output the same bytes on every system: UTF-8, with "\n" alone. */
void process_prepare_output(void);
/* Whether stderr is a terminal that can erase a line. */
bool process_has_terminal(void);

/* On a clock that never goes back. */
double process_seconds(void);
/* For less than a second. */
void process_sleep(double seconds);

/* The first Ctrl-C is then only noted. A second ends the program. */
void process_catch_interrupt(void);
bool process_is_interrupted(void);

/* A link that leads nowhere counts. */
bool process_path_is_taken(const char *path);
/* These set errno when they fail, as they do if the path is taken. */
bool process_make_folder(const char *path);
FILE *process_make_file(const char *path);
/* Returns once the bytes are on the disk. */
bool process_flush_file(FILE *file);
/* In one step, over any file that is there. */
bool process_move_file(const char *from, const char *to);
/* A file, or an empty folder. */
void process_remove(const char *path);

#endif
