#include "tools/voltac/totals.h"

#include "ir/tempo.h"
#include "runtime/audio/score.h"

static json_int_t count_notes(cli_job *job, sample_span span) {
    json_int_t count = 0;
    for (uint32_t i = 0; i < job->program.graph->tracks.count; i++) {
        score notes = score_open(job->ws, job->program.graph, i, span.first);
        for (score_note note; score_take(&notes, span.end, &note);)
            count++;
    }
    return count;
}

// How often the song has passed that bar before that sample, if it starts over. A boundary is on the nearest sample.
static json_int_t passes_before(const ir_graph *graph, double bar, int64_t sample) {
    const double reached = ir_bar_at_time(graph, (double)sample - 0.5, IR_SAMPLE_RATE);
    return (json_int_t)fmax(ceil((reached - bar) / graph->bars), 0);
}

// A layer that shows at the very start of the song has not changed. Nor has one that shows as the song starts over.
static json_int_t count_transitions(const ir_graph *graph, const ir_stretches *scenes, sample_span span) {
    const bool joins =
        scenes->count && scenes->items[0].start <= 0 && scenes->items[scenes->count - 1].end >= graph->bars;
    json_int_t count = 0;
    for (uint32_t i = joins; i + joins < 2 * scenes->count; i++) {
        const double edge = i % 2 ? scenes->items[i / 2].end : scenes->items[i / 2].start;
        const double bar = edge > 0 ? edge : graph->bars;
        count += passes_before(graph, bar, span.end) - passes_before(graph, bar, span.first);
    }
    return count;
}

// Nothing starts or changes in a ring-out.
static int64_t within_song(const cli_job *job, int64_t sample) {
    const int64_t end = llround(job->song_end * IR_SAMPLE_RATE);
    return end && sample > end ? end : sample;
}

json_t *totals_list(cli_job *job, sample_span span, audio_tally before, audio_tally after) {
    const ir_graph *graph = job->program.graph;
    span = (sample_span){within_song(job, span.first), within_song(job, span.end)};
    json_t *totals = json_pack("{s{sI sI} s{sI sI} s[]}", "events", "accepted", count_notes(job, span), "dropped",
                               (json_int_t)(after.stolen_notes - before.stolen_notes), "scans", "segments",
                               (json_int_t)(after.strokes - before.strokes), "decimated",
                               (json_int_t)(after.thinned_ticks - before.thinned_ticks), "layers");
    document_own(job->memory, totals);
    VEC_EACH (layer, graph->layers)
        json_array_append_new(json_object_get(totals, "layers"),
                              json_pack("{ss sI}", "name", session_utf8(job->memory, layer->name), "transitions",
                                        count_transitions(graph, &layer->scenes, span)));
    return totals;
}
