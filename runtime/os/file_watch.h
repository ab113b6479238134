// Lets a thread sleep until a file may have changed. It only wakes the thread, which then looks at the files itself.
#pragma once

typedef struct file_watch file_watch;

// Returns NULL if the system has no memory or descriptors for it.
file_watch *file_watch_open(void);
// Watches the file or folder, and also its name, so that it is seen to be made, removed or replaced. A path that the
// system cannot watch is silently left out, and a network file system may never report anything.
void file_watch_add(file_watch *self, const char *path);
// Stops watching everything.
void file_watch_clear(file_watch *self);
// Returns after a change, a call of file_watch_wake or `seconds`, whichever comes first.
void file_watch_wait(file_watch *self, double seconds);
// This is the only function that another thread may call.
void file_watch_wake(file_watch *self);
// Accepts NULL.
void file_watch_close(file_watch *self);
