// A float below 1e-38 can cost a hundred times an ordinary one, and a fading trail is full of them. The cpu back end
// treats them as 0, as a GPU does.
#ifndef VOLTA_RUNTIME_DRAW_FLUSH_H
#define VOLTA_RUNTIME_DRAW_FLUSH_H

// As pool_run, with each worker flushing for as long as the job lasts.
void flush_run(void *pool, void (*job)(void *argument, unsigned worker), void *argument);

#endif
