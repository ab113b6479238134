#include "runtime/media/font.h"

#include "runtime/media/files.h"

#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define USUAL_FAMILY "DejaVu Sans"

bool font_is_file(const char *name) {
    return strchr(name, '/') || files_has_extension(name, ".ttf") || files_has_extension(name, ".otf") ||
           files_has_extension(name, ".ttc") || files_has_extension(name, ".woff") ||
           files_has_extension(name, ".woff2");
}

// Fontconfig always answers with some font, which will do only if any would.
static bool is_of_family(const FcPattern *match, const char *family) {
    FcChar8 *name;
    for (int i = 0; FcPatternGetString(match, FC_FAMILY, i, &name) == FcResultMatch; i++)
        if (!FcStrCmpIgnoreCase(name, (const FcChar8 *)family))
            return true;
    return !*family || !strcmp(family, "serif") || !strcmp(family, "sans-serif") || !strcmp(family, "monospace");
}

const char *font_find(arena *memory, const char *family, int weight, font_file *out) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wanted =
        FcPatternBuild(NULL, FC_FAMILY, FcTypeString, *family ? family : USUAL_FAMILY, FC_WEIGHT, FcTypeInteger,
                       FcWeightFromOpenType(weight), FC_OUTLINE, FcTypeBool, FcTrue, NULL);
    FcPattern *match = NULL;
    if (config && wanted && FcConfigSubstitute(config, wanted, FcMatchPattern)) {
        FcDefaultSubstitute(wanted);
        match = FcFontMatch(config, wanted, &(FcResult){0});
    }
    char path[PATH_MAX] = "";
    FcChar8 *file;
    if (match && is_of_family(match, family) && FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch) {
        (void)snprintf(path, sizeof path, "%s", (const char *)file);
        FcPatternGetInteger(match, FC_INDEX, 0, &out->face);
    }
    FcPatternDestroy(match);
    FcPatternDestroy(wanted);
    if (config)
        FcConfigDestroy(config);
    out->path = text_format(memory, "%s", path);
    return *path     ? NULL
           : *family ? "no installed font has that family name, and it is not the name of a .ttf or .otf file"
                     : "no font is installed; on Debian or Ubuntu, install fonts-dejavu-core";
}
