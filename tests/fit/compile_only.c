// Uses a libvolta that has no runtime: it emits every target from sources in memory, and says what it lacks.
#include <stdio.h>
#include <string.h>
#include <volta.h>

static const char *read_source(void *user, const char *path, size_t *length) {
    *length = strlen(user);
    return strcmp(path, "tint.volta") ? NULL : user;
}

int main(void) {
    static const char source[] = "import \"./tint.volta\"\nscreen = tint * vis.noise";
    char tint[] = "tint = #f80";
    const volta_options options = {sizeof options, .width = 1, .height = 1, .read = read_source, .user = tint};
    volta_program *program;
    volta_status status = volta_compile(source, strlen(source), &options, &program);
    for (volta_target target = VOLTA_WGSL; target <= VOLTA_ISF && !status; target++) {
        const volta_file *files;
        size_t count;
        status = volta_emit(program, target, &files, &count);
        printf("%s ", status ? "failed" : files[count - 1].name);
    }
    if (volta_render(program, 0, (uint8_t[4]){0}, 4) == VOLTA_BAD_PROGRAM)
        puts(volta_get_diagnostic(program, 0)->message);
    volta_free(program);
    return (int)status;
}
