// Prints both ends of a page: the pass that copies frames into one, and the function that finds a texel there.
#include "backends/shader/frame.h"

static const char *whole(printer *p, plan_ref ref) {
    const plan_value *value = plan_get(p->plan, ref);
    return value->op == IR_CONST ? text_format(p->memory, "%u", (unsigned)value->constant)
                                 : text_format(p->memory, "i32(%s)", printer_number(p, ref));
}

static const char *load_original(printer *p, const shader_frame *frame) {
    const plan_grid *grid = printer_grid(p, frame->plane);
    const char *rows = whole(p, grid->most_height);
    if (!plan_is_flat(p->plan, grid))
        rows = text_format(p->memory, "%s * i32(%s)", rows, printer_slices(p, grid));
    return text_format(p->memory, "textureLoad(%s, nth_texel(min(%s * %u + pixel.x, %s * %s - 1), %s), 0)",
                       shader_find_binding(p->bindings, frame->plane, frame->age)->name,
                       frame->first_row.index ? text_format(p->memory, "(pixel.y - %s)", whole(p, frame->first_row))
                                              : "pixel.y",
                       p->layout->packing.side, whole(p, grid->most_width), rows, whole(p, grid->most_width));
}

void copies_print_gather(printer *p) {
    const shader_frames *frames = &p->bindings->gathered;
    text wgsl = {.memory = p->memory};
    text_put(&wgsl,
             "    // The next pass would read too many textures, so these share one, each as a run of texels.\n");
    for (uint32_t i = 0; i + 1 < frames->count; i++)
        text_printf(&wgsl, "    if (pixel.y < %s) {\n        return %s;\n    }\n",
                    whole(p, frames->items[i + 1].first_row), load_original(p, &frames->items[i]));
    text_printf(&wgsl, "    return %s;\n", load_original(p, &frames->items[frames->count - 1]));
    dialect_translate(p->language, wgsl.bytes, &p->body);
}

void copies_print_fetch(printer *p, const shader_frame *frame, const char *name) {
    const uint32_t side = p->layout->packing.side;
    const bool integer = shader_format_describe(shader_plane_format(&p->plan->planes.items[frame->plane]))->integer;
    const char *start = frame->first_row.index ? text_format(p->memory, "%s * %u", whole(p, frame->first_row), side)
                                               : text_format(p->memory, "%u", frame->start);
    text_printf(&p->readers,
                "fn %s(x: i32, y: i32) -> %s {\n"
                "    let at: i32 = %s + y * %s + x;\n",
                name, integer ? "vec4u" : "vec4f", start, whole(p, printer_grid(p, frame->plane)->most_width));
    for (uint32_t i = 0; i < frame->pages; i++) {
        const char *row = text_format(p->memory, i ? "(at >> %d) - %u" : "at >> %d", __builtin_ctz(side), i * side);
        const char *load = text_format(p->memory, "return textureLoad(%s, vec2i(at & %u, %s), 0);",
                                       shader_find_binding(p->bindings, frame->page + i, 0)->name, side - 1, row);
        if (i + 1 < frame->pages)
            text_printf(&p->readers, "    if (at < %u) {\n        %s\n    }\n", (i + 1) * side * side, load);
        else
            text_printf(&p->readers, "    %s\n}\n\n", load);
    }
}
