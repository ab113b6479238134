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

// A zeroed arena is ready for use and draws on malloc.
typedef struct {
    arena_allocator allocator;
    struct arena_block *blocks;
    char *next;
    size_t room, block_bytes; // What is left of the newest block, and the size of the next.
    jmp_buf *escape;
    bool exhausted; // An allocation has failed.
} arena;

// Runs `work`, and returns false if it was abandoned. Whatever allocates must run inside such a call, and must
// hold nothing but arena memory across an allocation: a failed one abandons the work, so no caller checks.
bool arena_guard(arena *memory, void (*work)(void *), void *argument);

// Leaves the innermost arena_guard.
_Noreturn void arena_abandon(arena *memory);

// Zeroed, aligned for any type, and never NULL.
void *arena_allocate(arena *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_string(arena *memory, const char *text, size_t length);
void arena_release(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))

#endif
