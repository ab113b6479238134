// An arena allocator: its memory is released all at once. Running out of memory jumps back to arena_guard.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

// A custom allocator. An arena calls it separately for each allocation, so that a test can make any one fail.
typedef struct {
    void *(*allocate)(void *user, size_t bytes); // Returns NULL if there is no memory.
    void (*release)(void *user, void *block);
    void *user;
} arena_allocator;

typedef struct arena_cleanup {
    void (*close)(void *subject);
    void *subject;
    struct arena_cleanup *older;
} arena_cleanup;

// A zeroed arena is ready for use, and gets its blocks from malloc.
typedef struct arena {
    arena_allocator allocator;
    struct arena *parent;  // NULL unless it is a scratch arena.
    arena_cleanup cleanup; // The head of the list of what it owns.
    struct arena_block *blocks;
    char *next;
    size_t room, block_bytes; // The bytes left in the newest block, and the size of the next block.
    jmp_buf *escape;          // The innermost arena_guard.
    bool exhausted;           // An allocation has failed.
} arena;

// Runs `work`, and returns false if it was abandoned. All code that allocates must run inside a guard.
// A failed allocation abandons the work with longjmp, so no caller checks for NULL. Code that holds another resource
// while it allocates, such as an open file, must therefore give it to arena_own.
bool arena_guard(arena *memory, void (*work)(void *), void *argument);

// Abandons the work, so that the innermost arena_guard returns false.
_Noreturn void arena_abandon(arena *memory);
// Does the same after some other allocator has failed, and marks the arena as exhausted.
_Noreturn void arena_exhaust(arena *memory);

// Returns zeroed memory that is aligned for any type. It never returns NULL.
void *arena_allocate(arena *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(arena *memory, const void *bytes, size_t length) __attribute__((returns_nonnull));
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
// A copy of a struct, which may be a compound literal.
#define ARENA_COPY(memory, ...) arena_copy(memory, &(__VA_ARGS__), sizeof(__VA_ARGS__))
