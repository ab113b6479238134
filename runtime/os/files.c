#define _GNU_SOURCE // For versionsort.
#include "runtime/os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <xxhash.h>

bool files_exists(const char *path) { return !access(path, F_OK); }
bool files_can_run(const char *path) { return !access(path, X_OK); }

const char *files_check_regular(const char *path) {
    struct stat found;
    if (stat(path, &found))
        return strerror(errno);
    return !S_ISREG(found.st_mode) ? "it is not a file" : found.st_size ? NULL : "it is empty";
}

bool files_is_folder(const char *path) {
    struct stat found;
    return (*path && !*path_name(path)) || (!stat(path, &found) && S_ISDIR(found.st_mode));
}

bool files_is_device(const char *path) {
    struct stat found;
    return !stat(path, &found) && S_ISCHR(found.st_mode);
}

uint64_t files_stamp(const char *path) {
    struct stat file;
    if (stat(path, &file) || (S_ISREG(file.st_mode) && !file.st_size))
        return 0;
    const int64_t marks[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    return XXH3_64bits(marks, sizeof marks) | 1;
}

bool files_same(const char *one, const char *other) {
    struct stat a, b;
    return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *files_real_path(arena *memory, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? text_format(memory, "%s", real) : path;
}

int files_compare_names(const char *one, const char *other) { return strverscmp(one, other); }

int files_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            visit(user, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return 0;
}

typedef struct {
    arena *memory;
    files_names *names;
    const char *name;
    bool exhausted;
} naming;

static void add_name(void *argument) {
    const naming *job = argument;
    VEC_PUSH(job->memory, *job->names, text_format(job->memory, "%s", job->name));
}

// It has a guard of its own, because files_list holds memory while it visits.
static void visit_name(void *argument, const char *name) {
    naming *job = argument;
    job->name = name;
    job->exhausted = job->exhausted || !arena_guard(job->memory, add_name, job);
}

int files_list_names(arena *memory, const char *folder, files_names *out) {
    naming job = {memory, out, NULL, false};
    const int error = files_list(folder, visit_name, &job);
    if (job.exhausted)
        arena_exhaust(memory);
    return error;
}

// Opening a named pipe would wait for a writer that may never come. The pipes under /dev, such as the one that a shell
// makes for <(command), have a writer already.
static FILE *open_to_read(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat found;
    if (descriptor < 0)
        return NULL;
    const bool is_named_pipe = !fstat(descriptor, &found) && S_ISFIFO(found.st_mode) &&
                               strncmp(path, "/dev/", 5) != 0 && strncmp(path, "/proc/", 6) != 0;
    FILE *file = is_named_pipe || fcntl(descriptor, F_SETFL, 0) ? NULL : fdopen(descriptor, "rb");
    const int error = is_named_pipe ? ESPIPE : errno;
    if (!file)
        (void)close(descriptor);
    errno = error;
    return file;
}

static void close_file(void *file) { (void)fclose(file); }

size_t files_peek(const char *path, uint64_t offset, void *out, size_t room) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const ssize_t count = descriptor < 0 ? 0 : pread(descriptor, out, room, (off_t)offset);
    (void)(descriptor < 0 || close(descriptor));
    return count < 0 ? 0 : (size_t)count;
}

int files_read(const char *path, size_t most, text *out) {
    arena *scratch = arena_scratch(out->memory);
    FILE *file = path_is_stream(path) ? stdin : open_to_read(path);
    if (!file)
        return errno;
    arena_own(scratch, file == stdin ? NULL : file, close_file);
    char block[16384];
    size_t got;
    while ((got = fread(block, 1, sizeof block, file)) && out->length + got <= most)
        text_append(out, block, got);
    const int error = got ? EFBIG : ferror(file) ? errno : 0;
    arena_release(scratch);
    return error;
}

const char *files_explain(arena *memory, int error, size_t most) {
    return error == EFBIG    ? text_format(memory, "it is larger than the limit of %zu MiB", most >> 20)
           : error == ESPIPE ? "it is a named pipe, and not a file"
                             : strerror(error);
}

int files_hash(const char *const *paths, size_t count, uint64_t *hash) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (size_t i = 0; i < count; i++) {
        struct stat about; // A device or a pipe might never end.
        if (stat(paths[i], &about) || !S_ISREG(about.st_mode))
            return access(paths[i], F_OK) ? errno : EINVAL;
        FILE *file = fopen(paths[i], "rb");
        if (!file)
            return errno;
        char block[BUFSIZ];
        for (size_t length; (length = fread(block, 1, sizeof block, file));)
            XXH3_64bits_update(&state, block, length);
        int error = ferror(file) ? EIO : 0;
        (void)fclose(file);
        if (error)
            return error;
    }
    *hash = XXH3_64bits_digest(&state);
    return 0;
}
