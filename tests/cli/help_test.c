// `voltac help WORDS` as a search.
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(help);

Test(help, the_best_name_comes_first) {
    static const char *const cases[][2] = {
        {"bouncing balls", "vis.particles"},
        {"'green screen'", "vis.chromaKey"},
        {"how do I blur along a direction", "vis.blurDir"},
        {"KALEIDOSCOPES", "vis.kaleid"},
        {"color temperature", "vis.temperature"},
        {"survey map", "contour"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(string_at(drive_json(0, "voltac help %s --json", cases[i][0]), "names.0.name"), cases[i][1]);
}

Test(help, a_match_has_its_first_sentence) {
    outcome result = drive(0, "voltac help Rec 709 brightness");
    expect_out(result, "vis.luma\n  An image's brightness over black, by the Rec. 709 weights.\n");
    expect_out(drive(0, "voltac help survey map"), "contour (import \"vis-materials\")\n  An opaque survey map");
}

Test(help, an_exact_name_is_no_search) {
    json_t *result = drive_json(0, "voltac help blur --json");
    cr_expect(at(result, "names.0.doc") && !at(result, "names.1") && !at(result, "sections"));
}

Test(help, the_manual_is_searched) {
    json_t *result = drive_json(0, "voltac help DMX fixtures --json");
    cr_expect_str_eq(string_at(result, "sections.0.heading"), "Lights: DMX fixtures");
    expect_out(
        drive(0, "sed -n %dp '%s'", (int)number_at(result, "sections.0.line"), string_at(result, "sections.0.path")),
        "## DMX fixtures");
}

Test(help, a_copy_searches_the_library_and_any_manual_beside_it) {
    drive(0, "cp \"$(command -v voltac)\" copy");
    json_t *alone = drive_json(0, "./copy help green screen --json");
    cr_expect(at(alone, "names.0") && at(alone, "sections") && !at(alone, "sections.0"));

    drive(0, "mkdir volta-manual");
    save("volta-manual/birds.md", "\xEF\xBB\xBF# Birds\r\n\r\n## Waders\r\n\r\n```\r\n# No heading\r\n```\r\n\r\n"
                                  "A **[curlew](curlew.md)** has\r\na long bill. It wades.\r\n");
    json_t *result = drive_json(0, "./copy help curlews --json");
    cr_expect_str_eq(string_at(result, "sections.0.heading"), "Birds: Waders");
    cr_expect_str_eq(string_at(result, "sections.0.summary"), "A curlew has a long bill.");
    cr_expect_eq(number_at(result, "sections.0.line"), 3);
}

Test(help, finding_nothing_is_a_usage_error) {
    expect_err(drive(2, "voltac help xyzzy plugh"), "a search finds nothing");
    expect_err(drive(2, "voltac help of the"), "a search finds nothing");
    expect_err(drive(2, "voltac help ''"), "a search finds nothing");
}
