// Programs of libvolta's on several threads at once, each with threads of its own, draw the same frame. It is a plain
// program since Criterion does not start under ThreadSanitizer.
#include <pthread.h>
#include <string.h>
#include <volta.h>

enum { THREADS = 4, SIDE = 48 };

static void *draw(void *frame) {
    static const char source[] =
        "t = play \"bass\" !\"c2*4\"\n"
        "screen = vis.noise * vis.onset t + vis.mean vis.ramp * #002 |> vis.trails |> vis.blur 0.1\n";
    const volta_options options = {sizeof options, .width = SIDE, .height = SIDE, .threads = 3};
    volta_program *program;
    const volta_file *files;
    size_t count;
    const bool drawn = volta_compile(source, sizeof source - 1, &options, &program) == VOLTA_OK &&
                       volta_emit(program, VOLTA_WGSL, &files, &count) == VOLTA_OK &&
                       volta_render(program, 10, frame, (size_t)4 * SIDE * SIDE) == VOLTA_OK;
    volta_free(program);
    return drawn ? frame : NULL;
}

int main(void) {
    static uint8_t frames[THREADS][4 * SIDE * SIDE];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, draw, frames[i]))
            return 1;
    int failed = 0;
    for (int i = 0; i < THREADS; i++) {
        void *frame = NULL;
        failed |= pthread_join(threads[i], &frame) || !frame || memcmp(frame, frames[0], sizeof *frames) != 0;
    }
    return failed;
}
