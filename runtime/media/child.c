#define _GNU_SOURCE // For pipe2.
#include "runtime/media/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void child_add_words(arena *memory, child_arguments *list, const char *words) {
    char *rest, *copy = arena_string(memory, words, strlen(words));
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        VEC_PUSH(memory, *list, word);
}

// The prefix keeps a name with a dash or a colon from being taken for a flag or a protocol.
void child_add_file(arena *memory, child_arguments *list, const char *path) {
    const char *word = text_format(memory, "file:%s", path);
    VEC_PUSH(memory, *list, arena_string(memory, word, strlen(word)));
}

static int spawn(char *const *words, int its_end, child_role role, pid_t *process) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error =
        posix_spawn_file_actions_adddup2(&actions, its_end, role <= CHILD_LISTENS_APART ? STDIN_FILENO : STDOUT_FILENO);
    if (!error && role == CHILD_SPEAKS_AND_COMPLAINS)
        error = posix_spawn_file_actions_adddup2(&actions, its_end, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, role == CHILD_LISTENS_APART ? POSIX_SPAWN_SETPGROUP : 0);
    error = error ? error : posix_spawnp(process, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int child_start(arena *memory, child_arguments list, child_role role, child *out) {
    VEC_PUSH(memory, list, NULL);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return errno;
    int own = ends[role <= CHILD_LISTENS_APART], its = ends[role > CHILD_LISTENS_APART];
    int error = spawn(list.items, its, role, &out->process);
    close(its);
    out->process = error ? 0 : out->process;
    out->pipe = error ? NULL : fdopen(own, role <= CHILD_LISTENS_APART ? "w" : "r");
    if (!out->pipe)
        close(own);
    return error || out->pipe ? error : ENOMEM;
}

bool child_finish(child *running) {
    bool poured = !running->pipe || !fclose(running->pipe);
    int status = 0;
    while (running->process && waitpid(running->process, &status, 0) < 0 && errno == EINTR)
        continue;
    *running = (child){0};
    return poured && !status;
}

void child_kill(child *running) {
    if (running->process)
        kill(running->process, SIGKILL);
    child_finish(running);
}
