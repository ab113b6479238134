// docs/diagnostics.md lists the codes that the sources report, and shows a diagnostic as voltac prints it.
#include "tests/cli/drive.h"

#include <regex.h>
#include <string.h>

DRIVE_SUITE(diagnostics);

#define MANUAL VOLTA_ROOT "/docs/diagnostics.md"
#define CODE "\"([a-z][a-z0-9-]*)\""
#define REPORTER "(diag_error|diag_warning|_ERROR|_WARNING|_FAIL)\\([^\";]*"

// The last group of each is a code.
static const char *const reports[] = {
    REPORTER CODE,
    REPORTER CODE " : " CODE, // The other side of a choice between two.
    "code = " CODE,
    "core\\.(fail|warn)[[:space:]]+" CODE,
};

// Adds a line to `found` for each match, holding the pattern's last group.
static void collect(const char *pattern, const char *subject, text *found) {
    regex_t compiled;
    regmatch_t groups[4];
    cr_assert(!regcomp(&compiled, pattern, REG_EXTENDED) && compiled.re_nsub < COUNT_OF(groups));
    for (; !regexec(&compiled, subject, COUNT_OF(groups), groups, 0); subject += groups[0].rm_eo) {
        regmatch_t code = groups[compiled.re_nsub];
        text_printf(found, "%.*s\n", (int)(code.rm_eo - code.rm_so), subject + code.rm_so);
    }
    regfree(&compiled);
}

Test(diagnostics, the_manual_has_each_code_once_and_no_other) {
    outcome sources = drive(
        0, "cd \"$ROOT\" && find api backends compiler ir lang runtime stdlib tools/voltac -type f ! -name '*.md' "
           "-exec cat {} +");
    text reported = {.memory = &test_memory}, listed = reported;
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        collect(reports[i], sources.out, &reported);
    collect("\n\\| `([^`]*)` \\|", load(MANUAL).bytes, &listed);
    cr_assert(reported.length && listed.length);
    save("reported", reported.bytes);
    save("listed", listed.bytes);
    drive(0, "sort -u reported >sources && sort listed >manual && diff -U0 manual sources");
}

Test(diagnostics, the_example_is_what_voltac_prints) {
    save("song.volta", "screen = vis.aa dot\ndot = 2 * vis.sdfCirle 0.3\n");
    outcome result = drive(1, "voltac song.volta");
    expect_err(result, "error[");
    cr_expect(strstr(load(MANUAL).bytes, result.err), "the manual's example is not\n%s", result.err);
}
