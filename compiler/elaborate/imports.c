// Walks the graph of the user's imports, and decides in which order the files are evaluated.
// That decides the order of the tracks, and so the rounding of the mix. A file with no sound of its own therefore waits
// for the songs that it imports, which then make their tracks just as they would alone.
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/modules.h"

// Adds a module to a set, and returns whether it is new there.
static bool add_once(elab *e, map *set, const elab_module *module) {
    return !(*map_slot(e->memory, set, &module, sizeof(elab_module *)))++;
}

elab_modules elab_list_imported(elab *e, const elab_module *module) {
    elab_modules found = {0}, waiting = {0};
    map seen = {0};
    for (VEC_PUSH(e->memory, waiting, module); waiting.count;) {
        const elab_module *next = waiting.items[--waiting.count];
        elab_spend(e, 1);
        if (next->library || !add_once(e, &seen, next))
            continue;
        VEC_PUSH(e->memory, found, next);
        for (uint32_t i = next->imports.count; i-- > 0;)
            VEC_PUSH(e->memory, waiting, next->imports.items[i].module);
    }
    return found;
}

static bool any_names_sound(elab_modules modules) {
    VEC_EACH (module, modules)
        if ((*module)->names_sound)
            return true;
    return false;
}

// Lists the files of the songs that a module with no sound of its own imports.
static void list_songs_first(elab *e, const elab_module *module, map *visited, elab_modules *order) {
    if (module->names_sound || !add_once(e, visited, module))
        return;
    map indirect = {0}; // An import that another import leads to is left to that one.
    VEC_EACH (import, module->imports) {
        const elab_modules files = elab_list_imported(e, import->module);
        for (uint32_t i = 1; i < files.count; i++)
            add_once(e, &indirect, files.items[i]);
    }
    VEC_EACH (import, module->imports) {
        const elab_modules files = elab_list_imported(e, import->module);
        if (!any_names_sound(files) || !add_once(e, &indirect, import->module))
            continue;
        list_songs_first(e, import->module, visited, order);
        VEC_EACH (file, files)
            VEC_PUSH(e->memory, *order, *file);
    }
}

elab_modules elab_order_modules(elab *e) {
    elab_modules order = {0};
    list_songs_first(e, e->entry, &(map){0}, &order);
    VEC_EACH (module, e->modules)
        VEC_PUSH(e->memory, order, *module);
    return order;
}
