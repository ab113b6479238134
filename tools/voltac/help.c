// voltac help, --help and --version. What it says of a library name comes from the library's own source.
#include "ir/base/suggest.h"
#include "stdlib/library.h"
#include "tools/voltac/commands.h"
#include "tools/voltac/manual.h"
#include "tools/voltac/search.h"

#include <string.h>

enum { LINE_WIDTH = 100, MOST_NAMES_FOUND = 8, MOST_SECTIONS_FOUND = 4 };

typedef struct {
    const library_file *file;
    library_declaration at;
    const char *bare, *name; // Such as "noise" and "vis.noise".
} entry;
typedef VEC(entry) entries;

static entries public_names(arena *memory) {
    entries all = {0};
    for (const library_file *file = library_files; file != library_files + library_file_count; file++) {
        for (library_declaration at = {0}; library_next(file, &at);) {
            if (at.doc == at.start)
                continue;
            const char *bare = library_name(memory, file, at);
            bool qualified = !strcmp(file->module, "vis");
            VEC_PUSH(memory, all, (entry){file, at, bare, qualified ? text_format(memory, "vis.%s", bare) : bare});
        }
    }
    return all;
}

static void describe(cli_session *session, const entry *found, text *out) {
    arena *memory = &session->ws.memory;
    const char *source = found->file->text;
    const char *parameters = arena_string(memory, source + found->at.name_end, found->at.head_end - found->at.name_end);
    text_printf(out, "%s%s%s%s%s\n", out->length ? "\n" : "", session_style(memory, "1"), found->name,
                session_style(memory, "0"), parameters);

    text doc = {.memory = memory};
    for (const char *line = source + found->at.doc; line < source + found->at.start; line = strchr(line, '\n') + 1) {
        const char *prose = line + strlen("--|") + (line[strlen("--|")] == ' ');
        int length = (int)strcspn(prose, "\n");
        text_printf(out, "  %.*s\n", length, prose);
        text_printf(&doc, "%s%.*s", doc.length ? "\n" : "", length, prose);
    }
    if (library_is_bundled(found->file))
        text_printf(out, "  Needs: import \"%s\"\n", found->file->module);
    session_append(session, "names",
                   json_pack("{ss ss ss+ ss}", "name", found->name, "module", found->file->module, "signature",
                             found->name, parameters, "doc", text_string(&doc)));
}

// A module's names, a paragraph for each of its files.
static void list_module(cli_session *session, const entries *all, const char *module, text *out) {
    const library_file *file = NULL;
    size_t line_start = 0;
    VEC_EACH (each, *all) {
        if (strcmp(each->file->module, module) != 0)
            continue;
        if (each->file != file)
            text_printf(out, "%s%s:", file ? "\n" : "", path_stem(out->memory, each->file->path));
        if (each->file != file || out->length - line_start + strlen(each->bare) >= LINE_WIDTH) {
            text_put(out, "\n ");
            line_start = out->length;
        }
        file = each->file;
        text_printf(out, " %s", each->bare);
        session_append(session, "names", json_pack("{ss ss}", "name", each->name, "module", module));
    }
    text_put(out, file ? "\n" : "");
}

// Explains a module, a library name, or another language's word for one. Returns false if `name` is none of those.
static bool explain_name(cli_session *session, const entries *all, const char *name, text *out) {
    list_module(session, all, name, out);
    VEC_EACH (each, *all)
        if (!strcmp(name, each->name) || !strcmp(name, each->bare))
            describe(session, each, out);
    if (out->length)
        return true;
    VEC_EACH (each, *all)
        if (library_known_elsewhere_as(out->memory, each->file->text + each->at.doc,
                                       strncmp(name, "vis.", 4) ? name : name + 4))
            describe(session, each, out);
    return out->length;
}

static search_topic topic_of(arena *memory, const entry *name) {
    const char *comment = name->file->text + name->at.doc, *prose = library_doc_part(memory, comment, NULL);
    return (search_topic){.title = name->bare,
                          .keywords = library_doc_part(memory, comment, "Elsewhere:"),
                          .summary = search_first_sentence(memory, prose),
                          .body = text_format(memory, "%s %s", prose, path_stem(memory, name->file->path))};
}

static void print_match(text *out, const char *title, const char *note, const char *summary) {
    text_printf(out, "%s%s%s%s\n", session_style(out->memory, "1"), title, session_style(out->memory, "0"), note);
    while (*summary) {
        size_t length = strcspn(summary, " ");
        while (summary[length] && length + 1 + strcspn(summary + length + 1, " ") + strlen("  ") <= LINE_WIDTH)
            length += 1 + strcspn(summary + length + 1, " ");
        text_printf(out, "  %.*s\n", (int)length, summary);
        summary += length + (summary[length] == ' ');
    }
}

static void list_name(cli_session *session, const entry *name, const char *summary, text *out) {
    const char *module = name->file->module;
    print_match(out, name->name,
                library_is_bundled(name->file) ? text_format(out->memory, " (import \"%s\")", module) : "", summary);
    session_append(session, "names", json_pack("{ss ss ss}", "name", name->name, "module", module, "summary", summary));
}

static void list_section(cli_session *session, const manual_section *section, text *out) {
    arena *memory = out->memory;
    print_match(out, section->heading, text_format(memory, " (%s:%u)", section->path, section->line), section->summary);
    session_append(session, "sections",
                   json_pack("{ss ss si ss}", "heading", session_utf8(memory, section->heading), "path",
                             session_utf8(memory, section->path), "line", (int)section->line, "summary",
                             session_utf8(memory, section->summary)));
}

// Lists the library's names that suit the words best, and then the manual's sections. Returns false if none does.
static bool search_docs(cli_session *session, const entries *all, const char *query, text *out) {
    arena *memory = out->memory;
    const manual_sections manual = manual_read(memory);
    search_topics topics = {0};
    VEC_EACH (name, *all)
        VEC_PUSH(memory, topics, topic_of(memory, name));
    VEC_EACH (section, manual)
        VEC_PUSH(memory, topics, (search_topic){section->heading, "", section->summary, section->body});
    const search_matches matches = search_rank(memory, &topics, query);

    unsigned names = 0, sections = 0;
    session_set(session, "names", json_array());
    session_set(session, "sections", json_array());
    VEC_EACH (match, matches)
        if (match->topic < all->count && names++ < MOST_NAMES_FOUND)
            list_name(session, &all->items[match->topic], topics.items[match->topic].summary, out);
    VEC_EACH (match, matches) {
        if (match->topic < all->count || sections == MOST_SECTIONS_FOUND)
            continue;
        if (!sections++)
            text_put(out, names ? "\nIn the manual:\n" : "In the manual:\n");
        list_section(session, &manual.items[match->topic - all->count], out);
    }
    return matches.count;
}

static void report_no_match(workspace *ws, const entries *all, const char *query) {
    suggestion nearest = {.typed = query};
    VEC_EACH (each, *all)
        suggest_offer(&nearest, strchr(query, '.') ? each->name : each->bare);
    for (command_id command = COMMAND_COMPILE + 1; command < COMMAND_COUNT; command++)
        suggest_offer(&nearest, cli_commands[command].name);
    SESSION_ERROR(ws, "usage", "'%s' is neither a command nor a library name, and a search finds nothing", query);
    if (nearest.best)
        diag_hint(ws, "did you mean '%s'?", nearest.best);
    else
        diag_hint(ws, "'voltac help vis' lists the library");
}

static void help_words(cli_session *session, const char *query, text *out) {
    const entries all = public_names(out->memory);
    if (!explain_name(session, &all, query, out) && !search_docs(session, &all, query, out))
        report_no_match(&session->ws, &all, query);
}

// The words after `voltac help` as one string, or NULL if there are none.
static const char *query_of(arena *memory, const cli_request *request) {
    if (request->command != COMMAND_HELP || !request->files.count)
        return NULL;
    text query = {.memory = memory};
    VEC_EACH (word, request->files)
        text_printf(&query, "%s%s", query.length ? " " : "", *word);
    return text_string(&query);
}

void command_help(cli_session *session) {
    const cli_request *request = &session->request;
    const char *name = query_of(&session->ws.memory, request);
    command_id command = name ? flags_find_command(name) : request->command;
    text out = {.memory = &session->ws.memory};
    if (request->typed[FLAG_VERSION]) {
        text_put(&out, "voltac " VOLTA_VERSION "\n");
        session_set(session, "version", json_string(VOLTA_VERSION));
    } else if (name && command == COMMAND_COMPILE) {
        help_words(session, name, &out);
    } else {
        flags_help(command == COMMAND_HELP && !name ? COMMAND_COMPILE : command, &out);
        session_set(session, "help", json_string(out.bytes));
    }
    session_say(session, &out);
}
