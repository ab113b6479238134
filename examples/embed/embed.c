// Both libraries at work: one compiles a source while the program runs, and the other runs an image that the build
// made.
#include "effect.h"

#include <stdio.h>
#include <string.h>
#include <volta.h>
#include <vvm.h>

static bool draw_source(const char *source) {
    volta_program *program;
    uint8_t pixel[4];
    const volta_options options = {sizeof options, .width = 1, .height = 1};
    const bool drawn = volta_compile(source, strlen(source), &options, &program) == VOLTA_OK &&
                       volta_set_control(program, "level", &(double){0.8}, 1) == VOLTA_OK &&
                       volta_render(program, 0, pixel, sizeof pixel) == VOLTA_OK;
    const volta_diagnostic *report;
    for (size_t i = 0; (report = volta_get_diagnostic(program, i)); i++)
        printf("line %u: %s\n", report->line, report->message);
    if (drawn)
        printf("the source draws #%02x%02x%02x\n", pixel[0], pixel[1], pixel[2]);
    volta_free(program);
    return drawn;
}

static bool draw_image(void) {
    static _Alignas(64) uint8_t block[1 << 16];
    const vvm_config config = {.layer = {.width = 4,
                                         .height = 1,
                                         .depth = 1,
                                         .bytes = 1,
                                         .channels = 3,
                                         .order = {VVM_RED, VVM_GREEN, VVM_BLUE},
                                         .srgb = true}};
    vvm *machine;
    if (vvm_prepare(effect_image, sizeof effect_image, &config, block, sizeof block, &machine) != VVM_OK)
        return false;
    vvm_advance(machine, 0);
    const uint8_t *light = vvm_layer_of(machine)->pixels;
    printf("the image draws #%02x%02x%02x\n", light[0], light[1], light[2]);
    return true;
}

int main(void) { return !(draw_source("level = control 0\nscreen = vis.srgb level 0 1") && draw_image()); }
