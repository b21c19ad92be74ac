/* Plays a BulletML file that was dropped on the window. */
#ifndef DEMO_DROPPED_FILE_H
#define DEMO_DROPPED_FILE_H

struct demo;

/* A failure is shown on the screen, and the present scene plays on. */
void dropped_file_play(struct demo *demo, const char *path);

#endif
