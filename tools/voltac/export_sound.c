// voltac export to a .wav or .flac file, or to a folder of stems. No file takes its name until all are whole.
#include "runtime/os/signals.h"
#include "tools/voltac/authorship.h"
#include "tools/voltac/commands.h"
#include "tools/voltac/soundtrack.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

typedef struct {
    const char *path;
    uint32_t solo; // As in instance_options.
    soundtrack *sound;
} sound_file;
typedef VEC(sound_file) sound_files;

// Keeps letters and digits, and puts '_' for all else. A name that has been used already, in any letter case, gets a
// number after a '-'.
static const char *name_stem(arena *memory, const char *track, map *used) {
    char *plain = arena_string(memory, track, strnlen(track, LONGEST_NAME)), folded[LONGEST_NAME];
    const size_t length = strlen(plain);
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)plain[i]))
            plain[i] = '_';
        folded[i] = (char)tolower((unsigned char)plain[i]);
    }
    const uint32_t uses = ++*map_slot(memory, used, folded, length);
    return uses > 1 ? text_format(memory, "%s-%u.wav", plain, uses) : text_format(memory, "%s.wav", plain);
}

static sound_files list_stems(cli_job *job, const char *folder) {
    const ir_graph *graph = job->program.graph;
    sound_files stems = {0};
    map used = {0};
    for (uint32_t solo = 0; solo <= graph->tracks.count; solo++) {
        const char *track = solo ? graph->tracks.items[solo - 1].name : "master";
        const char *name = name_stem(job->memory, *track ? track : "track", &used);
        VEC_PUSH(job->memory, stems, (sound_file){path_join(job->memory, folder, name), .solo = solo});
    }
    return stems;
}

static bool write_file(cli_job *job, sound_file *file, sample_span span, const writer_authorship *author) {
    instance_options options = job_options(job, NULL);
    options.solo = file->solo;
    instance *player = job_open(job, options);
    if (!player)
        return false;
    file->sound = soundtrack_write(job, player, span, file->path, author);
    instance_close(player);
    if (!file->sound && signals_interrupted())
        SESSION_ERROR(job->ws, "write", "the export was interrupted");
    return file->sound;
}

static json_t *describe_file(cli_job *job, const sound_file *file) {
    const char *track =
        file->solo ? session_utf8(job->memory, job->program.graph->tracks.items[file->solo - 1].name) : NULL;
    return json_pack("{ss ss? ss}", "file", session_utf8(job->memory, file->path), "track", track, "audioHash",
                     soundtrack_hash(file->sound));
}

static void say_what_was_made(cli_job *job, const sound_files *files, sample_span span) {
    VEC_EACH (file, *files)
        session_append(job->session, "sounds", describe_file(job, file));
    session_set(job->session, "firstSample", json_integer(span.first));
    session_set(job->session, "samples", json_integer(span.end - span.first));
    text line = {.memory = job->memory};
    text_printf(&line, "wrote %g s of ", (double)(span.end - span.first) / IR_SAMPLE_RATE);
    if (files->count > 1)
        text_printf(&line, "%u stem%s and the master", files->count - 1, files->count > 2 ? "s" : "");
    else
        text_put(&line, "sound");
    text_printf(&line, " to %s\n", job->request->typed[FLAG_OUT]);
    session_say(job->session, &line);
}

static void export_sound(cli_job *job) {
    const char *out = job->request->typed[FLAG_OUT];
    sample_span span;
    if (!soundtrack_plan_samples(job, &span))
        return;
    sound_files files = {0};
    const writer_authorship *author = NULL;
    if (job->request->typed[FLAG_STEMS]) {
        files = list_stems(job, out);
        author = &authorship_of_sound;
    } else {
        VEC_PUSH(job->memory, files, (sound_file){.path = out});
    }
    VEC_EACH (file, files)
        if (!session_may_write(job->session, file->path, author))
            return;
    job_report(job);
    VEC_EACH (file, files)
        if (!write_file(job, file, span, author))
            return;
    VEC_EACH (file, files)
        if (!soundtrack_commit(job, file->sound))
            return;
    say_what_was_made(job, &files, span);
}

void command_export_sound(cli_session *session) {
    signals_catch_interrupt();
    job_run(session, session->request.files.items[0], export_sound, NULL);
}
