#include "tests/cli/drive.h"

#include "runtime/media/picture.h"
#include "runtime/os/files.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// Criterion gives each test a process of its own.
arena test_memory;
static char *folder;
static json_t *documents;

static int shell(const char *script) {
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", (char *)script, NULL}, environ), 0);
    cr_assert_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void drive_start(void) {
    const char *temporary = getenv("TMPDIR");
    char *made = mkdtemp(text_format(&test_memory, "%s/volta-test-XXXXXX", temporary ? temporary : "/tmp"));
    cr_assert(made && !chdir(made) && !setenv("HERE", made, 1));
    folder = made;
    setenv("XDG_CONFIG_HOME", made, 1); // So that no calibration of the user's is read or written.
    setenv("ROOT", VOLTA_ROOT, 1);
    const char *other = getenv("VOLTA_UNDER_TEST"); // The folder of another build's voltac.
    setenv("PATH", text_format(&test_memory, "%s:%s", other ? other : VOLTA_BINARIES, getenv("PATH")), 1);
    documents = json_array();
}

void drive_end(void) {
    if (folder)
        shell("rm -rf \"$HERE\"");
    json_decref(documents);
    arena_release(&test_memory);
}

void save_bytes(const char *path, const void *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, length, file) == length && !fclose(file), "cannot write %s", path);
}

void save(const char *path, const char *content) { save_bytes(path, content, strlen(content)); }

text load(const char *path) {
    text content = {.memory = &test_memory};
    text_put(&content, "");
    cr_assert_eq(files_read(path, SIZE_MAX, &content), 0, "cannot read %s", path);
    return content;
}

static outcome run(const char *command) {
    int status = shell(text_format(&test_memory, "{ %s\n} </dev/null >.out 2>.err", command));
    return (outcome){command, status, load(".out").bytes, load(".err").bytes};
}

static outcome run_expecting(int status, const char *format, va_list arguments) {
    text command = {.memory = &test_memory};
    text_vprintf(&command, format, arguments);
    outcome result = run(command.bytes);
    cr_expect_eq(result.status, status, "`%s` gave %d, not %d:\n%.2000s%.2000s", result.command, result.status, status,
                 result.out, result.err);
    return result;
}

outcome drive(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    outcome result = run_expecting(status, format, arguments);
    va_end(arguments);
    return result;
}

static json_t *parse(outcome result) {
    json_error_t error;
    json_t *document = json_loads(result.out, JSON_REJECT_DUPLICATES, &error);
    cr_assert(document, "`%s` printed no JSON (%s):\n%.2000s%s", result.command, error.text, result.out, result.err);
    json_array_append_new(documents, document);
    return document;
}

json_t *drive_json(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    outcome result = run_expecting(status, format, arguments);
    va_end(arguments);
    return parse(result);
}

void expect_out(outcome result, const char *words) {
    cr_expect(strstr(result.out, words), "`%s` did not print \"%s\":\n%.2000s", result.command, words, result.out);
}

void expect_err(outcome result, const char *words) {
    cr_expect(strstr(result.err, words), "`%s` did not say \"%s\":\n%.2000s", result.command, words, result.err);
}

void expect_refused(const char *source, const char *flags, const char *words) {
    save("refused.volta", source);
    expect_err(drive(1, "voltac refused.volta %s", flags), words);
}

void expect_keys(const json_t *object, const char *keys) {
    char *rest = text_format(&test_memory, "%s", keys);
    for (char *key; (key = strtok_r(rest, " ", &rest));)
        cr_expect(json_object_get(object, key), "there is no key '%s'", key);
}

json_t *at(json_t *root, const char *path) {
    char *rest = text_format(&test_memory, "%s", path);
    for (char *key; (key = strtok_r(rest, ".", &rest));)
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10)) : json_object_get(root, key);
    return root;
}

double number_at(json_t *root, const char *path) {
    cr_assert(json_is_number(at(root, path)), "%s is no number", path);
    return json_number_value(at(root, path));
}

const char *string_at(json_t *root, const char *path) {
    cr_assert(json_is_string(at(root, path)), "%s is no string", path);
    return json_string_value(at(root, path));
}

uint32_t pixel_at(const char *path, uint32_t width, uint32_t height, uint32_t x, uint32_t y) {
    text file = load(path);
    picture frame;
    cr_assert_null(picture_from_png(&test_memory, &file, width, height, &frame));
    cr_assert(frame.rgba, "%s is %ux%u", path, frame.width, frame.height);
    const uint8_t *pixel = picture_at(&frame, x, y);
    return (uint32_t)pixel[3] << 24 | (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

bool is_sample(void) { return getenv("VOLTA_SAMPLE") != NULL; }

void need_tools(const char *names) {
    outcome probe = run(text_format(&test_memory, "for tool in %s; do command -v $tool || exit; done", names));
    if (probe.status && !getenv("VOLTA_FULL"))
        cr_skip_test("this needs %s", names);
    cr_assert_eq(probe.status, 0, "this needs %s", names);
}

void need_backend(const char *names) {
    outcome probe =
        run(text_format(&test_memory,
                        "for name in $(echo %s | tr , ' '); do\n"
                        "  echo 'screen = #fff' | voltac render - --size 1x1 --backend $name -o - >/dev/null || exit\n"
                        "done",
                        names));
    if (probe.status == 3 && !getenv("VOLTA_FULL"))
        cr_skip_test("%.*s", (int)strcspn(probe.err, "\n"), probe.err);
    cr_assert_eq(probe.status, 0, "%s", probe.err);
}
