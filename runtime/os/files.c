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

static void close_file(void *file) { (void)fclose(file); }

int files_read(const char *path, size_t most, text *out) {
    arena *scratch = arena_scratch(out->memory);
    FILE *file = path_is_stream(path) ? stdin : fopen(path, "rbe");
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

// Writes the entry and closes the descriptor, which may be the -1 of a call that failed just before.
static int pour(int descriptor, const files_entry *entry) {
    if (descriptor < 0)
        return errno;
    int error = 0;
    for (size_t done = 0; !error && done < entry->length;) {
        ssize_t put = write(descriptor, (const char *)entry->bytes + done, entry->length - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            error = errno;
    }
    return close(descriptor) && !error ? errno : error;
}

typedef struct {
    char target[PATH_MAX];
    char draft[PATH_MAX]; // Beside the target, so that renaming it is atomic; empty when there is none.
} replacement;

static bool fits(int length) { return length >= 0 && length < PATH_MAX; }

// Finds where the path's links end, though nothing may be there yet.
static int follow_links(const char *path, char target[PATH_MAX]) {
    enum { MOST_LINKS = 40 }; // As in Linux.
    if (!fits(snprintf(target, PATH_MAX, "%s", path)))
        return ENAMETOOLONG;
    for (int links = 0; links <= MOST_LINKS; links++) {
        char next[PATH_MAX];
        int length = (int)readlink(target, next, sizeof next);
        if (length <= 0)
            return 0;
        int folder = *next == '/' ? 0 : (int)(path_name(target) - target);
        if (!fits(folder + length))
            return ENAMETOOLONG;
        memcpy(target + folder, next, (size_t)length);
        target[folder + length] = '\0';
    }
    return ELOOP;
}

static int write_draft(const files_entry *entry, replacement *plan) {
    if (path_is_stream(entry->path))
        return pour(dup(STDOUT_FILENO), entry);
    struct stat old;
    bool exists = !stat(entry->path, &old);
    if (exists && !S_ISREG(old.st_mode))
        return pour(open(entry->path, O_WRONLY | O_CLOEXEC), entry);
    if (exists && access(entry->path, W_OK))
        return errno;
    int error = follow_links(entry->path, plan->target);
    if (error)
        return error;

    int folder = (int)(path_name(plan->target) - plan->target), descriptor = -1;
    char draft[PATH_MAX];
    for (unsigned attempt = 0; descriptor < 0; attempt++) {
        if (!fits(snprintf(draft, PATH_MAX, "%.*s.voltac-%ld-%u", folder, plan->target, (long)getpid(), attempt)))
            return ENAMETOOLONG;
        descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return errno;
    }
    memcpy(plan->draft, draft, sizeof draft);
    if (exists)
        (void)fchmod(descriptor, old.st_mode & 0777); // Some file systems have no modes.
    return pour(descriptor, entry);
}

int files_write(const files_entry *entries, size_t count, const char **culprit) {
    *culprit = entries[0].path;
    replacement *plans = calloc(count, sizeof *plans);
    if (!plans)
        return ENOMEM;
    int error = 0;
    for (size_t i = 0; i < count && !error; i++) {
        *culprit = entries[i].path;
        error = write_draft(&entries[i], &plans[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!plans[i].draft[0])
            continue;
        if (!error && rename(plans[i].draft, plans[i].target)) {
            error = errno;
            *culprit = entries[i].path;
        }
        if (error)
            unlink(plans[i].draft);
    }
    free(plans);
    return error;
}

const char *files_explain(arena *memory, int error, size_t most) {
    return error == EFBIG ? text_format(memory, "it is larger than the limit of %zu MiB", most >> 20) : strerror(error);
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

int files_make_folder(const char *path) {
    char partial[PATH_MAX];
    if (!fits(snprintf(partial, sizeof partial, "%s/", path)))
        return ENAMETOOLONG;
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat found;
        int error = mkdir(partial, 0777) ? errno : 0;
        if (error && stat(partial, &found))
            return error;
        if (error && !S_ISDIR(found.st_mode))
            return ENOTDIR;
        *slash = '/';
    }
    return 0;
}

void files_remove_empty_folder(const char *path) { (void)rmdir(path); }
