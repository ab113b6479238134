// Memory that is released all at once, and the way out when there is none left.
#ifndef VOLTA_IR_BASE_ARENA_H
#define VOLTA_IR_BASE_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

// An arena that has one asks it for each allocation apart, so that a test can fail any of them.
typedef struct {
    void *(*allocate)(void *user, size_t bytes); // NULL when there is no memory.
    void (*release)(void *user, void *block);
    void *user;
} arena_allocator;

typedef struct arena_cleanup {
    void (*close)(void *subject);
    void *subject;
    struct arena_cleanup *older;
} arena_cleanup;

// A zeroed arena is ready for use and draws on malloc.
typedef struct arena {
    arena_allocator allocator;
    struct arena *parent;  // NULL unless it is a scratch arena.
    arena_cleanup cleanup; // The head of the list of what it owns.
    struct arena_block *blocks;
    char *next;
    size_t room, block_bytes; // What is left of the newest block, and the size of the next.
    jmp_buf *escape;
    bool exhausted; // An allocation has failed.
} arena;

// Runs `work`, and returns false if it was abandoned. Whatever allocates must run inside such a call. A failed
// allocation abandons the work, so no caller checks for NULL, and anything else that it holds must go to arena_own.
bool arena_guard(arena *memory, void (*work)(void *), void *argument);

// Leaves the innermost arena_guard.
_Noreturn void arena_abandon(arena *memory);
// Does the same after some other allocator has failed, and marks the arena as exhausted.
_Noreturn void arena_exhaust(arena *memory);

// Zeroed, aligned for any type, and never NULL.
void *arena_allocate(arena *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_string(arena *memory, const char *text, size_t length);

// Hands the arena something else to own, such as an open file, and returns it. Unless it is NULL, arena_release will
// call `close` on it, newest first.
void *arena_own(arena *memory, void *subject, void (*close)(void *subject));
// An arena for short-lived things, which may be released any number of times. It needs no guard of its own, because
// abandoning it abandons its parent. It is released with its parent too.
arena *arena_scratch(arena *parent);
// Closes and frees everything, which leaves the arena ready for use again.
void arena_release(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))

#endif
