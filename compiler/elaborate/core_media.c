// The library's view of what comes from outside: assets, which the host opens, and the planes that show them.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

#include "ir/base/limits.h"
#include "ir/base/path.h"

#include <string.h>

static elab_value describe_asset(elab *e, const ir_asset *asset, bool found) {
    static const char *names[] = {"index", "width",   "height", "x",     "y",       "advance",
                                  "rows",  "strikes", "opaque", "found", "coloured"};
    const double numbers[] = {VEC_PUSH(e->memory, e->assets, asset),
                              asset->width,
                              asset->height,
                              asset->centre[0],
                              asset->centre[1],
                              asset->advance,
                              asset->rows,
                              asset->strikes};
    elab_value record = elab_new_list(e, ELAB_RECORD, COUNT_OF(names));
    record.list.names = names;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        record.list.items[i] = elab_number(e, numbers[i]);
    record.list.items[COUNT_OF(numbers)] = elab_bool(e, asset->opaque);
    record.list.items[COUNT_OF(numbers) + 1] = elab_bool(e, found);
    record.list.items[COUNT_OF(numbers) + 2] = elab_bool(e, asset->coloured);
    return record;
}

const ir_asset *elab_open_asset(elab *e, compile_asset wanted, const char *what, const char *stand_in) {
    const compile_options *options = e->options;
    if (e->assets.count >= LIMIT_ASSETS)
        diag_limit(e->ws, e->place.site, "a program may open %d pictures, films and texts", LIMIT_ASSETS);
    wanted.from = e->place.site.file;
    ir_asset *asset = ARENA_NEW(e->memory, ir_asset, 1);
    const char *reason = options->open ? options->open(options->user, &wanted, asset) : "this host reads no files";
    if (!reason && asset->lacks)
        diag_warning(e->ws, e->place.site, "missing-character", "%s", asset->lacks);
    if (!reason)
        return asset;
    if (options->placeholders)
        diag_warning(e->ws, e->place.site, "media", "cannot open %s, so %s stands in for it: %s", what, stand_in,
                     reason);
    else
        diag_error(e->ws, e->place.site, "media", "cannot open %s: %s", what, reason);
    return NULL;
}

// A text whose font is missing is tried again in the usual one.
static elab_value open_asset(elab *e, compile_asset wanted, const char *what) {
    static const ir_asset missing = {.width = 1, .height = 1};
    const bool retries = wanted.text.words && *wanted.path;
    const ir_asset *asset = elab_open_asset(e, wanted, what, retries ? "the usual one" : "a chequer");
    if (asset)
        return describe_asset(e, asset, true);
    if (!e->options->placeholders)
        return ELAB_FAILED;
    wanted.path = "";
    return retries ? open_asset(e, wanted, "the usual font") : describe_asset(e, &missing, false);
}

static elab_value open_file(elab *e, const elab_primitive *self, const elab_value *args) {
    compile_asset wanted = {.kind = self->variant, .path = args[0].string};
    wanted.rate = wanted.kind == IR_MEDIA_FILM ? elab_constant(e, args[1]) : 0;
    return open_asset(e, wanted, text_format(e->memory, "'%s'", wanted.path));
}

static elab_value open_camera(elab *e, const elab_value *args) {
    compile_asset wanted = {.kind = IR_MEDIA_CAMERA, .camera = (uint32_t)elab_constant(e, args[0])};
    wanted.path = text_format(e->memory, "camera %u", wanted.camera);
    return open_asset(e, wanted, wanted.path);
}

// `args` are the words, the font, and then the numbers of a compile_text.
static elab_value typeset(elab *e, const elab_value *args) {
    if (strlen(args[0].string) > LIMIT_TEXT_BYTES)
        diag_limit(e->ws, e->place.site, "a text may have %d bytes", LIMIT_TEXT_BYTES);
    compile_asset wanted = {.kind = IR_MEDIA_STILL, .path = args[1].string};
    wanted.text = (compile_text){args[0].string,
                                 .weight = (int)elab_constant(e, args[2]),
                                 .align = elab_constant(e, args[3]),
                                 .tracking = elab_constant(e, args[4]),
                                 .leading = elab_constant(e, args[5]),
                                 .glyph = (int)elab_constant(e, args[6]),
                                 .strike = (uint32_t)elab_constant(e, args[7])};
    return open_asset(e, wanted,
                      *wanted.path ? text_format(e->memory, "the font '%s'", wanted.path) : "the usual font");
}

// `view` is the size, the pitch and the centre, which must be constants once the program is linked.
static elab_value add_media(elab *e, ir_media media, ir_type type, const ir_ref view[3]) {
    media.callee = e->place.callee;
    media.span = e->place.site;
    ir_node node = {.op = IR_MEDIA, .type = type, .index = VEC_PUSH(e->memory, e->graph->media, media)};
    memcpy(node.args, view, 3 * sizeof *view);
    return elab_plane(elab_node(e, node));
}

// `args` are the asset's number and the view. A film's go on with its start, which may be a tick value, its speed and
// whether it loops.
static elab_value show_asset(elab *e, const elab_primitive *self, const elab_value *args) {
    ir_media media = {.kind = self->variant, .asset = e->assets.items[(size_t)elab_constant(e, args[0])]};
    media.name = media.asset->name ? path_published(e->memory, media.asset->name) : NULL;
    if (media.kind == IR_MEDIA_FILM) {
        if (!elab_is_uniform(e, args[4].ref, "a video's position"))
            return ELAB_FAILED;
        if (elab_get(e, args[4])->binders)
            return ELAB_FAIL(e, "domain", "a video shows one frame a tick, so it cannot read a loop's variable");
        media.playback = (ir_playback){.speed = elab_constant(e, args[5]), .loops = elab_constant(e, args[6]) != 0};
        if (elab_is_const(e, args[4]))
            media.playback.start = elab_constant(e, args[4]);
        else
            media.signals[0] = args[4].ref;
    }
    return add_media(e, media, IR_COLOR, (ir_ref[]){args[1].ref, args[2].ref, args[3].ref});
}

static elab_value show_input(elab *e, const elab_value *args) {
    ir_media media = {.kind = IR_MEDIA_INPUT, .name = args[0].string};
    return add_media(e, media, IR_COLOR, (ir_ref[]){args[1].ref, args[2].ref, args[3].ref});
}

// `args` are x, y, the intensity, and the size of a plane with room for a tick's samples and the one before them.
static elab_value beam(elab *e, const elab_value *args) {
    ir_media media = {
        .kind = IR_MEDIA_BEAM, .name = elab_input_name(e), .signals = {args[0].ref, args[1].ref, args[2].ref}};
    if (elab_get(e, args[2])->depends & (IR_ON_PIXEL | IR_ON_REDUCED) || elab_get(e, args[2])->binders)
        return ELAB_FAIL(e, "no-common-domain", "no common domain: a beam's intensity cannot be a picture's value");
    return add_media(e, media, IR_VEC3, (ir_ref[]){args[3].ref, args[3].ref, args[3].ref});
}

#define VIEW "Vec2, Vec2, Vec2"
const elab_primitive elab_core_media[] = {
    {"openPicture", "Str", .shared = open_file, IR_MEDIA_STILL},
    {"openFilm", "Str, Const Float", .shared = open_file, IR_MEDIA_FILM},
    {"openCamera", "Const Int", .run = open_camera},
    {"typeset", "Str, Str, Const Int, Const Float, Const Float, Const Float, Const Int, Const Int", .run = typeset},
    {"still", "Const Int, " VIEW, .shared = show_asset, IR_MEDIA_STILL},
    {"film", "Const Int, " VIEW ", Tick Float, Const Float, Const Bool", .shared = show_asset, IR_MEDIA_FILM},
    {"camera", "Const Int, " VIEW, .shared = show_asset, IR_MEDIA_CAMERA},
    {"input", "Str, " VIEW, .run = show_input},
    {"beam", "Audio Float, Audio Float, Float, Vec2", .run = beam},
    {0},
};
