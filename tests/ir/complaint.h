// Checks that a verifier rejected a deliberate change, with a message that contains the words.
#pragma once

#include <criterion/criterion.h>
#include <string.h>

static inline void expect_complaint(const char *complaint, const char *change, const char *words) {
    cr_expect(complaint && strstr(complaint, words), "after %s: %s", change, complaint ? complaint : "no complaint");
}
