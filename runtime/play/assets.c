#include "runtime/play/assets.h"

#include "runtime/media/decode.h"
#include "runtime/media/files.h"
#include "runtime/media/font.h"
#include "runtime/media/midi.h"
#include "runtime/media/reel.h"
#include "runtime/media/resample.h"
#include "runtime/media/sound.h"
#include "runtime/media/type.h"

#include <errno.h>
#include <string.h>

enum { MOST_MIDI_BYTES = 16 << 20, MOST_FONT_BYTES = 128 << 20 };

const char *assets_beside(workspace *ws, uint32_t source, const char *path) {
    const char *from = source_get(ws, source)->name;
    int folder = *path == '/' ? 0 : (int)(files_name(from) - from);
    const char *whole = text_format(&ws->memory, "%.*s%s", folder, from, path);
    return files_is_stream(whole) ? "./-" : whole;
}

static const char *locate(const play_assets *assets, uint32_t source, const char *path) {
    const char *near = assets_beside(assets->ws, source, path);
    return files_same(near, near) || !assets->folder || *path == '/'
               ? near
               : files_join(&assets->ws->memory, assets->folder, path);
}

// Adds the places that were tried to the reason for a file that is in none of them.
static const char *explain(const play_assets *assets, uint32_t source, const char *path, const char *reason) {
    arena *memory = &assets->ws->memory;
    const char *near = assets_beside(assets->ws, source, path), *tried = locate(assets, source, path);
    if (!reason || files_same(tried, tried))
        return reason;
    bool two = strcmp(near, tried) != 0;
    return text_format(memory, "%s (looked for '%s'%s)", strerror(ENOENT), near,
                       two ? text_format(memory, " and '%s'", tried) : "");
}

static const char *read_whole(arena *memory, const char *path, size_t most, text *out) {
    *out = (text){.memory = memory};
    int error = files_read(path, most, out);
    return error ? files_explain(memory, error, most) : NULL;
}

static const char *open_picture(arena *memory, ir_asset *out) {
    picture *image = ARENA_NEW(memory, picture, 1);
    const char *reason = decode_picture(memory, out->path, image, &out->hash);
    out->subject = image;
    out->paint = resample_picture;
    out->width = image->width;
    out->height = image->height;
    out->opaque = !image->alpha;
    return reason;
}

static const char *open_font(arena *memory, const compile_asset *wanted, opened_file *out) {
    font_file font = {out->asset.path, 0};
    const char *reason = font.path ? NULL : font_find(memory, wanted->path, wanted->text.weight, &font);
    reason = reason ? reason : read_whole(memory, font.path, MOST_FONT_BYTES, &out->bytes);
    out->asset.path = font.path;
    out->face = font.face;
    int error = reason ? 0 : files_hash(&font.path, 1, &out->asset.hash);
    return error ? strerror(error) : reason;
}

static const char *find_or_open(play_assets *assets, const compile_asset *wanted, opened_file *out) {
    arena *memory = &assets->ws->memory;
    bool is_family = wanted->text.words && !font_is_file(wanted->path);
    const char *path = is_family ? NULL : locate(assets, wanted->from, wanted->path);
    const char *key = text_format(memory, "%d %a %d %s", wanted->text.words ? -1 : (int)wanted->kind, wanted->rate,
                                  is_family ? wanted->text.weight : 0, is_family ? wanted->path : path);
    VEC_EACH (known, assets->files) {
        if (!strcmp(known->key, key)) {
            *out = *known;
            return NULL;
        }
    }
    *out = (opened_file){.asset.path = path, .key = key};
    const char *reason = wanted->text.words              ? open_font(memory, wanted, out)
                         : wanted->kind == IR_MEDIA_FILM ? reel_describe(memory, path, wanted->rate, &out->asset)
                                                         : open_picture(memory, &out->asset);
    out->asset.name = *wanted->path ? wanted->path : "font";
    if (!reason)
        VEC_PUSH(memory, assets->files, *out);
    return is_family ? reason : explain(assets, wanted->from, wanted->path, reason);
}

const char *assets_open(play_assets *assets, const compile_asset *wanted, ir_asset *out) {
    arena *memory = &assets->ws->memory;
    if (wanted->kind == IR_MEDIA_CAMERA)
        return "a camera runs only live, and only when --camera starts it";
    opened_file file = {0};
    bool small = wanted->text.words && !strcmp(wanted->path, "small");
    const char *reason = small ? NULL : find_or_open(assets, wanted, &file);
    *out = file.asset;
    if (reason || !wanted->text.words)
        return reason;
    out->name = "text";
    if (!small)
        return type_set(memory, &file.bytes, file.face, &wanted->text, out);
    type_set_small(memory, &wanted->text, out);
    return NULL;
}

const char *assets_record(play_assets *assets, const compile_recording *wanted, ir_recording *out) {
    arena *memory = &assets->ws->memory;
    opened_file file = {.key = "", .asset = {.name = wanted->path, .path = locate(assets, wanted->from, wanted->path)}};
    const char *reason = wanted->is_midi ? read_whole(memory, file.asset.path, MOST_MIDI_BYTES, &file.bytes)
                                         : sound_load(memory, file.asset.path, out);
    if (!reason && wanted->is_midi)
        reason = midi_read(memory, &file.bytes, wanted->track, wanted->channel, out);
    if (!reason && !files_hash(&file.asset.path, 1, &file.asset.hash))
        VEC_PUSH(memory, assets->files, file);
    return explain(assets, wanted->from, wanted->path, reason);
}
