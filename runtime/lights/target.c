#include "runtime/lights/target.h"

#include "ir/base/vec.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *prefix;
    target_protocol protocol;
    unsigned port;
} schemes[] = {{"ddp://", TARGET_DDP, 4048},
               {"artnet://", TARGET_ARTNET, TARGET_ARTNET_PORT},
               {"art-net://", TARGET_ARTNET, TARGET_ARTNET_PORT},
               {"sacn://", TARGET_SACN, 5568},
               {"e131://", TARGET_SACN, 5568}};

unsigned target_first_universe(target_protocol protocol) { return protocol == TARGET_SACN; }
unsigned target_last_universe(target_protocol protocol) { return protocol == TARGET_SACN ? 63999 : 32767; }

// Reads the mark and the number after it, if they come next. Returns false for a number outside the range.
static bool read_part(const char **at, char mark, long low, long high, long *out) {
    if (**at != mark)
        return true;
    char *end;
    bool numeric = isdigit((unsigned char)(*at)[1]);
    *out = strtol(*at + 1, &end, 10);
    *at = end;
    return numeric && *out >= low && *out <= high;
}

const char *target_parse(arena *memory, const char *url, light_target *out) {
    size_t scheme = 0;
    while (scheme < COUNT_OF(schemes) && strncasecmp(url, schemes[scheme].prefix, strlen(schemes[scheme].prefix)) != 0)
        scheme++;
    if (scheme == COUNT_OF(schemes))
        return "a URL that starts with ddp://, artnet:// or sacn://";
    *out = (light_target){.url = url, .protocol = schemes[scheme].protocol};
    const char *at = url + strlen(schemes[scheme].prefix);
    bool bracketed = *at == '[' && strchr(at, ']');
    size_t length = strcspn(at + bracketed, bracketed ? "]" : ":/#");
    if (!length)
        return "a URL with a host, such as ddp://wled.local";
    out->host = arena_string(memory, at + bracketed, length);
    at += length + (bracketed ? 2 : 0);

    long port = schemes[scheme].port, universe = -1, first = 0, last = -1;
    unsigned low = target_first_universe(out->protocol), high = target_last_universe(out->protocol);
    if (!read_part(&at, ':', 1, UINT16_MAX, &port))
        return "a port from 1 to 65535";
    at += *at == '/' && strchr("#", at[1]);
    if (*at == '/' && out->protocol == TARGET_DDP)
        return "a universe only for artnet:// and sacn://";
    if (!read_part(&at, '/', low, high, &universe))
        return text_format(memory, "a universe from %u to %u", low, high);
    bool ranged = *at == '#';
    if (!read_part(&at, '#', 0, TARGET_MOST_LIGHTS - 1, &first) ||
        !read_part(&at, '-', first, TARGET_MOST_LIGHTS - 1, &last) || *at || (ranged && last < 0))
        return text_format(memory, "a rising range of lights below %d after '#', such as #0-299", TARGET_MOST_LIGHTS);
    out->port = (unsigned)port;
    out->universe = (int)universe;
    out->first = (uint32_t)first;
    out->count = ranged ? (uint32_t)(last - first + 1) : 0;
    return NULL;
}
