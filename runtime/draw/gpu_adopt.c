// Replaces a frame of a memory on a GPU with values from the host.
#include "runtime/draw/gpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The inverse of a load, so a value that came from this format keeps its code.
static void encode(shader_format format, void *texels, size_t texel, uint32_t channel, float value) {
    const double clipped = fmin(fmax(value, 0), 1);
    const size_t at = format == SHADER_R32F ? texel : 4 * texel + channel;
    if (format == SHADER_RGBA16UI)
        ((uint16_t *)texels)[at] = (uint16_t)fmin(65536 * clipped, UINT16_MAX);
    else if (format == SHADER_RGBA8UI)
        ((uint8_t *)texels)[at] = (uint8_t)lround(255 * clipped);
    else
        ((float *)texels)[at] = isfinite(value) ? value : 0;
}

static bool holds(const gpu_executor *gpu, const plan_plane *plane, const reference_memory *frame) {
    const plan_grid *grid = &gpu->layout->plan->grids.items[plane->grid];
    return plane->identity && !strcmp(plane->identity, frame->identity) && frame->age < plane->frames &&
           gpu_exported(gpu, grid->width) == frame->size.width &&
           gpu_exported(gpu, grid->height) == frame->size.height && gpu_slices(gpu, grid) == frame->size.depth;
}

// The texture has the plane's most size, of which the frame is the top left.
static bool upload(gpu_executor *gpu, uint32_t plane, const reference_memory *frame, failure *error) {
    const gpu_texture *texture = &gpu->textures.items[gpu_texture_of(gpu, plane, frame->age)];
    const uint8_t kept = gpu->layout->plan->planes.items[plane].channels;
    void *texels = calloc((size_t)texture->width * texture->height, shader_format_describe(texture->format)->bytes);
    if (!texels)
        return failure_set(error, FAILURE_UNAVAILABLE, "out of memory");
    const float *value = frame->values;
    for (size_t row = 0; row < (size_t)frame->size.height * frame->size.depth; row++)
        for (size_t column = 0; column < frame->size.width; column++)
            for (uint32_t channel = 0; channel < frame->channels; channel++, value++)
                if (kept >> channel & 1)
                    encode(texture->format, texels, row * texture->width + column, channel, *value);
    gpu->device->api->write(gpu->device, texture, texels);
    free(texels);
    return gpu->device->api->submit(gpu->device, false, error);
}

bool gpu_adopt(executor *self, const reference_memory *frame, failure *error) {
    gpu_executor *gpu = (gpu_executor *)self;
    for (uint32_t i = 0; i < self->plan->planes.count; i++)
        if (holds(gpu, &self->plan->planes.items[i], frame) && !upload(gpu, i, frame, error))
            return false;
    return true;
}
