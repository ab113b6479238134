#include "runtime/os/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *writer_explain(int error) {
    return error == WRITER_IS_INPUT      ? "the program reads it"
           : error == WRITER_JOINS_INPUT ? "the program reads its folder"
           : error == WRITER_IS_SOURCE   ? "it is a Volta program"
           : error == WRITER_IS_FOREIGN  ? "a file that Volta did not write has that name"
                                         : strerror(error);
}

typedef struct {
    file_writer *writer;
    const char *path;
} protecting;

static void add_input(void *argument) {
    const protecting *job = argument;
    file_writer *self = job->writer;
    const size_t length = strlen(job->path);
    uint32_t *place = map_slot(&self->memory, &self->known, job->path, length);
    if (!*place)
        *place = VEC_PUSH(&self->memory, self->inputs, arena_string(&self->memory, job->path, length)) + 1;
}

// A path that is known already may have become another file, as it does when an editor saves by renaming.
void writer_protect(file_writer *self, const char *path) {
    self->is_incomplete |= path && !arena_guard(&self->memory, add_input, &(protecting){self, path});
    self->is_indexed = false;
}

void writer_close(file_writer *self) {
    arena_release(&self->memory);
    arena_release(&self->index_memory);
}

typedef struct {
    uint64_t device, inode;
} identity;

// An input of "-" is whatever standard input has been redirected from.
static identity identify_input(const char *path) {
    struct stat found;
    const bool exists = !(path_is_stream(path) ? fstat(STDIN_FILENO, &found) : stat(path, &found));
    return exists ? (identity){found.st_dev, found.st_ino} : (identity){0};
}

static void index_inputs(void *writer) {
    file_writer *self = writer;
    arena_release(&self->index_memory);
    self->by_identity = (map){0};
    for (uint32_t i = 0; i < self->inputs.count; i++) {
        const identity key = identify_input(self->inputs.items[i]);
        *map_slot(&self->index_memory, &self->by_identity, &key, sizeof key) = i + 1;
    }
    self->is_indexed = true;
}

static int check_unread(file_writer *self, const struct stat *found) {
    if (self->is_incomplete || !(self->is_indexed || arena_guard(&self->index_memory, index_inputs, self)))
        return ENOMEM;
    const identity key = {found->st_dev, found->st_ino};
    const uint32_t place = map_get(&self->by_identity, &key, sizeof key);
    // The input may have been deleted since the index was made, and its number given to another file.
    return place && identify_input(self->inputs.items[place - 1]).inode == key.inode ? WRITER_IS_INPUT : 0;
}

// A new picture in a video's folder would become one of its frames.
static int check_new_file(file_writer *self, const char *path) {
    char folder[FILES_PATH_BYTES];
    struct stat found;
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(path_name(path) - path), path);
    const int error = path_has_extension(path, ".png") && !stat(folder, &found) ? check_unread(self, &found) : 0;
    return error == WRITER_IS_INPUT ? WRITER_JOINS_INPUT : error;
}

int writer_check(file_writer *self, const char *path, const writer_authorship *author) {
    struct stat found;
    if (path_is_stream(path))
        return 0;
    if (stat(path, &found))
        return check_new_file(self, path);
    if (!S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))
        return author && S_ISFIFO(found.st_mode) ? WRITER_IS_FOREIGN : 0;
    const int error = check_unread(self, &found);
    if (error || S_ISDIR(found.st_mode))
        return error;
    // A source may be read later: it may be a folder's next program, or an import that a broken program did not reach.
    if (path_has_extension(path, ".volta"))
        return WRITER_IS_SOURCE;
    return author && found.st_size && !author->wrote(author, path) ? WRITER_IS_FOREIGN : 0;
}

static bool fits(int length) { return length >= 0 && length < FILES_PATH_BYTES; }

// Finds where the path's links end, though nothing may be there yet.
static int follow_links(const char *path, char target[FILES_PATH_BYTES]) {
    enum { MOST_LINKS = 40 }; // As in Linux.
    if (!fits(snprintf(target, FILES_PATH_BYTES, "%s", path)))
        return ENAMETOOLONG;
    for (int links = 0; links <= MOST_LINKS; links++) {
        char next[FILES_PATH_BYTES];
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

// Returns a descriptor that is open for writing, or -1 after setting errno.
static int open_draft(const char *path, writer_draft *out) {
    enum { LONGEST_EXTENSION = 8 };
    if (path_is_stream(path))
        return dup(STDOUT_FILENO);
    struct stat old;
    const bool exists = !stat(path, &old);
    if (exists && !S_ISREG(old.st_mode)) {
        (void)snprintf(out->path, sizeof out->path, "%s", path);
        return open(path, O_WRONLY | O_CLOEXEC);
    }
    char target[FILES_PATH_BYTES];
    if ((exists && access(path, W_OK)) || (errno = follow_links(path, target)))
        return -1;

    const char *dot = strrchr(path_name(path), '.'), *extension = dot && strlen(dot) <= LONGEST_EXTENSION ? dot : "";
    int descriptor = -1;
    for (unsigned attempt = 0; descriptor < 0; attempt++) {
        errno = ENAMETOOLONG;
        if (fits(snprintf(out->path, sizeof out->path, "%.*s.voltac-%ld-%u%s", (int)(path_name(target) - target),
                          target, (long)getpid(), attempt, extension)))
            descriptor = open(out->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return -1;
    }
    memcpy(out->target, target, sizeof target);
    if (exists)
        (void)fchmod(descriptor, old.st_mode & 0777); // Some file systems have no modes.
    return descriptor;
}

// Writes the entry and closes the descriptor, which may be the -1 of a call that failed just before.
static int pour(int descriptor, const writer_entry *entry) {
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

static int rename_draft(writer_draft *draft) {
    if (*draft->target && rename(draft->path, draft->target))
        return errno;
    *draft->target = '\0';
    return 0;
}

void writer_discard(writer_draft *draft) {
    if (*draft->target)
        (void)unlink(draft->path);
    *draft->target = '\0';
}

int writer_write(file_writer *self, const writer_entry *entries, size_t count, const char **culprit) {
    int error = 0;
    for (size_t i = 0; i < count && !error; i++)
        error = writer_check(self, *culprit = entries[i].path, entries[i].author);
    writer_draft *drafts = error || !count ? NULL : calloc(count, sizeof *drafts);
    if (!drafts)
        return error || !count ? error : ENOMEM;
    for (size_t i = 0; i < count && !error; i++)
        error = pour(open_draft(*culprit = entries[i].path, &drafts[i]), &entries[i]);
    for (size_t i = 0; i < count; i++) {
        if (!error && (error = rename_draft(&drafts[i])))
            *culprit = entries[i].path;
        writer_discard(&drafts[i]);
    }
    free(drafts);
    return error;
}

int writer_begin(file_writer *self, const char *path, const writer_authorship *author, writer_draft *out) {
    *out = (writer_draft){.asked = path, .author = author};
    const int error = writer_check(self, path, author);
    return error ? error : pour(open_draft(path, out), &(writer_entry){0});
}

int writer_put(const writer_draft *draft, uint64_t offset, const void *bytes, size_t length) {
    const int descriptor = open(draft->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || lseek(descriptor, (off_t)offset, SEEK_SET) >= 0)
        return pour(descriptor, &(writer_entry){.bytes = bytes, .length = length});
    const int error = errno;
    (void)close(descriptor);
    return error;
}

// A live program may have been edited to read the target while the draft was being written.
int writer_commit(file_writer *self, writer_draft *draft) {
    const int error = writer_check(self, draft->asked, draft->author);
    return error ? error : rename_draft(draft);
}

int writer_create(const char *path) {
    return pour(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), &(writer_entry){0});
}

void writer_remove(file_writer *self, const char *path, const writer_authorship *author) {
    if (!writer_check(self, path, author))
        (void)unlink(path);
}

int writer_make_folder(const char *path) {
    char partial[FILES_PATH_BYTES];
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

void writer_remove_empty_folder(const char *path) { (void)rmdir(path); }
