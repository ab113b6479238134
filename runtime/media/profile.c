// Applies a picture's ICC colour profile, with Little CMS.
#include "runtime/media/bitmap.h"

#include <lcms2.h>

// Little CMS's name for the layout of the pixels, or 0 if the profile does not suit them.
static cmsUInt32Number layout_for(const bitmap *image, cmsHPROFILE profile, bool inks) {
    const cmsColorSpaceSignature channels = cmsGetColorSpace(profile);
    if (inks)
        return channels == cmsSigCmykData ? TYPE_CMYK_8_REV : 0;
    if (channels == cmsSigGrayData) // The decoder has copied the grey into red, green and blue.
        return COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(image->deep ? 2U : 1U);
    return channels != cmsSigRgbData ? 0 : image->deep ? TYPE_RGBA_16 : TYPE_RGBA_8;
}

bool bitmap_apply_profile(bitmap *image, const void *profile, size_t length, bool inks) {
    cmsHPROFILE own = cmsOpenProfileFromMem(profile, (cmsUInt32Number)length), srgb = cmsCreate_sRGBProfile();
    const cmsUInt32Number layout = own && srgb ? layout_for(image, own, inks) : 0;
    // The optimised 16-bit transform is a coarse table, which would throw away the precision.
    cmsHTRANSFORM transform = !layout ? NULL
                                      : cmsCreateTransform(own, layout, srgb, image->deep ? TYPE_RGBA_16 : TYPE_RGBA_8,
                                                           INTENT_PERCEPTUAL, image->deep ? cmsFLAGS_NOOPTIMIZE : 0);
    for (uint8_t *row = image->rows; transform && row < image->rows + image->height * image->stride;
         row += image->stride)
        cmsDoTransform(transform, row, row, image->width);
    if (transform) {
        cmsDeleteTransform(transform);
        image->space = (colour_space){0};
    }
    if (own)
        cmsCloseProfile(own);
    if (srgb)
        cmsCloseProfile(srgb);
    return transform != NULL;
}
