/* One saved game in a file. A failure is shown on the screen, and leaves the file and the scene as they were.
 */
#ifndef DEMO_QUICK_SAVE_H
#define DEMO_QUICK_SAVE_H

struct demo;

void quick_save(struct demo *demo);
void quick_load(struct demo *demo);

#endif
