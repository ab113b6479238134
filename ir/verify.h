// What the two verifiers share. Each of their checks returns NULL, or a complaint.
#pragma once

#define REQUIRE(condition, complaint) \
    do {                              \
        if (!(condition))             \
            return complaint;         \
    } while (0)
