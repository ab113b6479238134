// A JUnit XML report, as CI services read it.
#pragma once

#include "ir/base/text.h"

typedef enum { JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_OUTCOMES } junit_outcome;

// Start one as `junit_report report = {.cases.memory = memory}`.
typedef struct {
    text cases;
    unsigned counts[JUNIT_OUTCOMES];
} junit_report;

// The message is ignored for a pass.
void junit_add(junit_report *report, const char *file, const char *name, junit_outcome outcome, const char *message);

text junit_text(const junit_report *report, double seconds);
