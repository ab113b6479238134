// Finds the file of an installed font, through Fontconfig.
#include "runtime/media/type.h"

#include "runtime/os/files.h"

#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <string.h>

#define USUAL_FAMILY "DejaVu Sans"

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
    char path[FILES_PATH_BYTES] = "";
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
