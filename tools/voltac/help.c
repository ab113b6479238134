// voltac help, --help and --version. What it says of a library name comes from the library's own source.
#include "ir/base/suggest.h"
#include "stdlib/library.h"
#include "tools/voltac/commands.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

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

static void help_name(cli_session *session, const char *name, text *out) {
    entries all = public_names(out->memory);
    list_module(session, &all, name, out);
    suggestion nearest = {.typed = name};
    VEC_EACH (each, all) {
        if (!strcmp(name, each->name) || !strcmp(name, each->bare))
            describe(session, each, out);
        suggest_offer(&nearest, strchr(name, '.') ? each->name : each->bare);
    }
    if (out->length)
        return;
    VEC_EACH (each, all)
        if (library_known_elsewhere_as(out->memory, each->file->text + each->at.doc,
                                       strncmp(name, "vis.", 4) ? name : name + 4))
            describe(session, each, out);
    if (out->length)
        return;
    for (command_id command = COMMAND_COMPILE + 1; command < COMMAND_COUNT; command++)
        suggest_offer(&nearest, cli_commands[command].name);
    SESSION_ERROR(&session->ws, "usage", "'%s' is neither a command nor a library name", name);
    if (nearest.best)
        diag_hint(&session->ws, "did you mean '%s'?", nearest.best);
    else
        diag_hint(&session->ws, "'voltac help vis' lists the library");
}

void command_help(cli_session *session) {
    const cli_request *request = &session->request;
    const char *name = request->command == COMMAND_HELP && request->files.count ? request->files.items[0] : NULL;
    command_id command = name ? flags_find_command(name) : request->command;
    text out = {.memory = &session->ws.memory};
    if (request->typed[FLAG_VERSION]) {
        text_put(&out, "voltac " VOLTA_VERSION "\n");
        session_set(session, "version", json_string(VOLTA_VERSION));
    } else if (name && command == COMMAND_COMPILE) {
        help_name(session, name, &out);
    } else {
        flags_help(command == COMMAND_HELP && !name ? COMMAND_COMPILE : command, &out);
        session_set(session, "help", json_string(out.bytes));
    }
    session_say(session, &out);
}
