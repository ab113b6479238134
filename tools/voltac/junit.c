#include "tools/voltac/junit.h"

#include "tools/voltac/session.h"

#include <string.h>

static void put_attribute(text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    for (const char *at = session_utf8(out->memory, value); *at; at++) {
        if (strchr("&<>\"\t\n\r", *at))
            text_printf(out, "&#%d;", *at);
        else // XML has no way to write the other control characters.
            text_append(out, (unsigned char)*at < ' ' ? "?" : at, 1);
    }
    text_put(out, "\"");
}

void junit_add(junit_report *report, const char *file, const char *name, junit_outcome outcome, const char *message) {
    static const char *const elements[] = {
        [JUNIT_FAILURE] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    text *out = &report->cases;
    report->counts[outcome]++;
    text_put(out, "    <testcase");
    put_attribute(out, "classname", file);
    put_attribute(out, "name", name);
    if (outcome == JUNIT_PASS) {
        text_put(out, "/>\n");
        return;
    }
    text_printf(out, "><%s", elements[outcome]);
    put_attribute(out, "message", message);
    text_put(out, "/></testcase>\n");
}

text junit_text(const junit_report *report, double seconds) {
    const unsigned *counts = report->counts;
    unsigned total = counts[JUNIT_PASS] + counts[JUNIT_FAILURE] + counts[JUNIT_ERROR] + counts[JUNIT_SKIPPED];
    text out = {.memory = report->cases.memory};
    text_printf(&out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                "  <testsuite name=\"voltac diff\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" "
                "time=\"%.3f\">\n%s  </testsuite>\n</testsuites>\n",
                total, counts[JUNIT_FAILURE], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED], seconds,
                text_string(&report->cases));
    return out;
}
