// write_reference PAGE FOLDER: writes the library's reference page from its doc comments, and each name's example as
// a program in the folder.
#include "runtime/os/writer.h"
#include "stdlib/library.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    arena *memory;
    const char *folder;
    text index, body;
    bool failed;
} writer;

static void write_file(writer *w, const char *path, const char *content) {
    const char *culprit;
    int error = writer_write(&(file_writer){0}, &(writer_entry){path, content, strlen(content), NULL}, 1, &culprit);
    if (error)
        (void)fprintf(stderr, "cannot write %s: %s\n", culprit, strerror(error));
    w->failed |= error != 0;
}

// As GitHub makes one from a heading.
static const char *anchor(arena *memory, const char *heading) {
    text out = {.memory = memory};
    for (; *heading; heading++)
        if (*heading != '.')
            text_printf(&out, "%c", tolower((unsigned char)*heading));
    return text_string(&out);
}

static void write_name(writer *w, const library_file *file, library_declaration at) {
    const char *comment = file->text + at.doc, *bare = library_name(w->memory, file, at);
    const char *name = text_format(w->memory, "%s%s", strcmp(file->module, "vis") ? "" : "vis.", bare);
    const char *example = library_doc_part(w->memory, comment, "Example:");
    const char *elsewhere = library_doc_part(w->memory, comment, "Elsewhere:");
    const char *import = library_is_bundled(file) ? text_format(w->memory, "import \"%s\"\n", file->module) : "";
    const char *program = text_format(w->memory, "%sscreen = %s\n", import, example);
    write_file(w, text_format(w->memory, "%s/%s.volta", w->folder, name), program);

    text_printf(&w->index, " [%s](#%s)", bare, anchor(w->memory, name));
    text_printf(&w->body, "\n### %s\n\n", name);
    if (!strstr(example, "vis.camera"))
        text_printf(&w->body, "<img src=\"pictures/library/%s.png\" align=\"right\" alt=\"\">\n\n", name);
    text_printf(&w->body, "%s\n", library_doc_part(w->memory, comment, NULL));
    if (*elsewhere)
        text_printf(&w->body, "Elsewhere: %s.\n", elsewhere);
    text_printf(&w->body, "\n```volta\n-- %s", name);
    for (const char *next = file->text + at.name_end; next < file->text + at.head_end; next++)
        text_printf(&w->body, *next == '\n' ? "%c--" : "%c", *next);
    text_printf(&w->body, "\n%s```\n", program);
}

// A family is a file, introduced by its first paragraph.
static void write_family(writer *w, const library_file *file) {
    const char *stem = path_stem(w->memory, file->path);
    bool open = false;
    for (library_declaration at = {0}; library_next(file, &at);) {
        if (at.doc == at.start)
            continue;
        if (!open) {
            text_printf(&w->index, "| [%s](#%s) |", stem, stem);
            text_printf(&w->body, "\n## %s\n\n", stem);
            for (const char *line = file->text; !strncmp(line, "-- ", 3); line = strchr(line, '\n') + 1)
                text_printf(&w->body, "%.*s\n", (int)strcspn(line + 3, "\n"), line + 3);
        }
        open = true;
        write_name(w, file, at);
    }
    text_put(&w->index, open ? " |\n" : "");
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    arena memory = {0};
    writer w = {&memory, arguments[2], {.memory = &memory}, {.memory = &memory}, writer_make_folder(arguments[2]) != 0};
    text_put(&w.index,
             "# The library\n\n"
             "Each name has its signature, an example, and that example's picture at tick 40. `voltac help NAME` "
             "prints the same.\nThe subject comes first, so `f |> vis.zoom 2` is `vis.zoom f 2`. Angles are in "
             "radians unless turns are named, and\nlengths in uv units. [The annotations](../stdlib/README.md) say "
             "what a parameter accepts. This page is generated from\nthe comments in `stdlib/` by "
             "`cmake --build build --target bless`.\n\n| Family | Names |\n|---|---|\n");
    // The bundled libraries come last.
    for (int bundled = 0; bundled < 2; bundled++)
        for (uint32_t i = 0; i < library_file_count; i++)
            if (library_is_bundled(&library_files[i]) == bundled)
                write_family(&w, &library_files[i]);
    text_put(&w.index, text_string(&w.body));
    write_file(&w, arguments[1], text_string(&w.index));
    arena_release(&memory);
    return w.failed;
}
