#include "tools/voltac/manual.h"

#include "runtime/os/files.h"
#include "runtime/os/library.h"
#include "tools/voltac/search.h"

#include <string.h>

enum { MOST_PAGE_BYTES = 1 << 20 };

typedef struct {
    const char *next;
    unsigned number; // Of the line that was read last, from 1.
    bool in_code;
} page_reader;

static bool at_heading(const page_reader *page) { return !page->in_code && page->next[0] == '#'; }

static const char *read_line(arena *memory, page_reader *page) {
    const char *line = arena_string(memory, page->next, strcspn(page->next, "\r\n"));
    page->next += strcspn(page->next, "\n");
    page->next += *page->next == '\n';
    page->number++;
    page->in_code ^= !strncmp(line, "```", 3);
    return line;
}

// Keeps the words of each [link](address), and drops the marks of bold text.
static const char *without_markup(arena *memory, const char *line) {
    text plain = {.memory = memory};
    for (bool in_code = false; *line; line++) {
        in_code ^= *line == '`';
        if (!in_code && !strncmp(line, "](", 2) && strchr(line, ')'))
            line = strchr(line, ')');
        else if (in_code || !strchr("[*", *line))
            text_append(&plain, line, 1);
    }
    return text_string(&plain);
}

// Reads up to the next heading.
static void read_body(arena *memory, page_reader *page, manual_section *section) {
    text body = {.memory = memory}, prose = body;
    while (*page->next && !at_heading(page)) {
        const char *line = read_line(memory, page);
        const bool is_code = page->in_code || !strncmp(line, "```", 3);
        const char *plain = is_code ? line : without_markup(memory, line);
        text_printf(&body, "%s\n", plain);
        if (!is_code && !strchr("|<!", *line))
            text_printf(&prose, "%s\n", plain + (strncmp(plain, "- ", 2) ? 0 : 2));
        else if (prose.length)
            text_put(&prose, "\n");
    }
    section->body = text_string(&body);
    section->summary = search_first_sentence(memory, text_string(&prose));
}

static void read_page(arena *memory, const char *path, manual_sections *out) {
    text content = {.memory = memory};
    if (files_read(path, MOST_PAGE_BYTES, &content))
        return;
    page_reader page = {.next = text_string(&content) + text_mark_length(text_string(&content))};
    for (const char *title = NULL; *page.next;) {
        const char *line = read_line(memory, &page), *heading = line + strspn(line, "# ");
        manual_section section = {.path = path, .line = page.number};
        section.heading = title ? text_format(memory, "%s: %s", title, heading) : heading;
        title = title ? title : heading;
        read_body(memory, &page, &section);
        VEC_PUSH(memory, *out, section);
    }
}

static const char *find_folder(arena *memory) {
    static const char *const places[] = {"volta-manual", VOLTA_PROGRAMS_TO_MANUAL};
    char path[FILES_PATH_BYTES];
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (library_find_program(places[i], path) && files_is_folder(path))
            return files_real_path(memory, text_format(memory, "%s", path));
    return NULL;
}

manual_sections manual_read(arena *memory) {
    manual_sections sections = {0};
    files_names pages = {0};
    const char *folder = find_folder(memory);
    if (!folder || files_list_names(memory, folder, &pages))
        return sections;
    VEC_EACH (page, pages) // library.md repeats the library's doc comments, which are searched already.
        if (path_has_extension(*page, ".md") && strcmp(*page, "library.md") != 0)
            read_page(memory, text_format(memory, "%s/%s", folder, *page), &sections);
    return sections;
}
