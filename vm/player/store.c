// Keeps the effects in the board's storage. An image goes only into blocks that the saved catalogue calls free, and a
// catalogue only over the older of the two. So wherever the power fails, one whole catalogue and its images are left.
#include "state.h"

#define CATALOGUE_MAGIC 0x314C5056U // "VPL1", whose digit is the version.

enum { CATALOGUE_BLOCKS = 2, NEW_OWNER = UINT8_MAX, SAVE_PAUSE = 5 * VVM_SECOND };

_Static_assert(sizeof(vvm_catalogue) == 3984 && sizeof(vvm_catalogue) <= VVM_BLOCK_BYTES, "its layout is stored");

static bool load_catalogue(vvm_player *player, unsigned block) {
    vvm_catalogue *catalogue = &player->catalogue;
    if (!player->board->load(player->board->user, block, catalogue, sizeof *catalogue) ||
        catalogue->magic != CATALOGUE_MAGIC || catalogue->checksum != vvm_checksum(catalogue, sizeof *catalogue) ||
        catalogue->generation % CATALOGUE_BLOCKS != block || catalogue->count > VVM_MOST_EFFECTS)
        return false;
    for (unsigned i = 0; i < catalogue->count; i++)
        catalogue->entries[i].name[VVM_NAME_BYTES - 1] = 0;
    return true;
}

static void load_newest_catalogue(vvm_player *player) {
    vvm_catalogue *catalogue = &player->catalogue;
    const bool has_first = load_catalogue(player, 0);
    const uint32_t first = catalogue->generation;
    player->save_due = 0;
    if (load_catalogue(player, 1) && (!has_first || catalogue->generation - first < INT32_MAX))
        return;
    if (has_first && load_catalogue(player, 0))
        return;
    VVM_CLEAR(catalogue, sizeof *catalogue);
    catalogue->magic = CATALOGUE_MAGIC;
    catalogue->brightness = UINT16_MAX;
}

// Each entry gets another chance, since the firmware may have changed.
void vvm_store_open(vvm_player *player) {
    load_newest_catalogue(player);
    for (unsigned i = 0; i < player->catalogue.count; i++)
        player->catalogue.entries[i].fault = VVM_REFUSAL_DONE;
}

vvm_verdict vvm_store_save(vvm_player *player) {
    vvm_catalogue *catalogue = &player->catalogue;
    const uint32_t generation = ++catalogue->generation, block = generation % CATALOGUE_BLOCKS;
    catalogue->checksum = vvm_checksum(catalogue, sizeof *catalogue);
    player->save_due = 0;
    if (player->board->store(player->board->user, block, catalogue, sizeof *catalogue) &&
        load_catalogue(player, block) && catalogue->generation == generation)
        return VVM_VERDICT(DONE);
    load_newest_catalogue(player);
    return VVM_VERDICT(STORAGE_FAILED);
}

void vvm_store_save_soon(vvm_player *player) { player->save_due = player->now + SAVE_PAUSE; }

vvm_entry *vvm_store_find(vvm_player *player, const char *name) {
    for (unsigned i = 0; i < player->catalogue.count; i++)
        if (vvm_same_name(player->catalogue.entries[i].name, name))
            return &player->catalogue.entries[i];
    return NULL;
}

vvm_entry *vvm_store_find_id(vvm_player *player, unsigned id) {
    for (unsigned i = 0; i < player->catalogue.count; i++)
        if (player->catalogue.entries[i].id == id)
            return &player->catalogue.entries[i];
    return NULL;
}

uint32_t vvm_store_free_bytes(const vvm_player *player) {
    uint32_t bytes = 0;
    for (unsigned block = CATALOGUE_BLOCKS; block < player->board->blocks; block++)
        bytes += player->catalogue.owners[block] ? 0 : VVM_BLOCK_BYTES;
    return bytes;
}

vvm_verdict vvm_store_check_room(vvm_player *player, const char *name, uint32_t bytes) {
    if (!vvm_store_find(player, name) && player->catalogue.count == VVM_MOST_EFFECTS)
        return VVM_VERDICT_OVER(LIST_FULL, VVM_MOST_EFFECTS + 1, VVM_MOST_EFFECTS);
    const uint32_t free_bytes = vvm_store_free_bytes(player);
    return bytes > free_bytes ? VVM_VERDICT_OVER(STORAGE_FULL, bytes, free_bytes) : VVM_VERDICT(DONE);
}

static void change_owner(vvm_catalogue *catalogue, unsigned from, unsigned to) {
    for (unsigned block = CATALOGUE_BLOCKS; block < VVM_MOST_BLOCKS; block++)
        if (catalogue->owners[block] == from)
            catalogue->owners[block] = (uint8_t)to;
}

static uint32_t within_block(uint32_t bytes) { return bytes < VVM_BLOCK_BYTES ? bytes : VVM_BLOCK_BYTES; }

bool vvm_store_read(vvm_player *player, unsigned id, uint8_t *image, uint32_t bytes) {
    const vvm_board *board = player->board;
    for (unsigned block = CATALOGUE_BLOCKS; bytes && block < board->blocks; block++) {
        if (player->catalogue.owners[block] != id)
            continue;
        if (!board->load(board->user, block, image, within_block(bytes)))
            return false;
        image += within_block(bytes);
        bytes -= within_block(bytes);
    }
    return !bytes;
}

static bool write_free_blocks(vvm_player *player, const uint8_t *image, uint32_t bytes) {
    const vvm_board *board = player->board;
    for (unsigned block = CATALOGUE_BLOCKS; bytes && block < board->blocks; block++) {
        if (player->catalogue.owners[block])
            continue;
        player->catalogue.owners[block] = NEW_OWNER;
        if (!board->store(board->user, block, image, within_block(bytes)))
            return false;
        image += within_block(bytes);
        bytes -= within_block(bytes);
    }
    return !bytes;
}

static vvm_entry *new_entry(vvm_player *player, const char *name) {
    uint8_t id = 1;
    while (vvm_store_find_id(player, id))
        id++;
    vvm_entry *entry = &player->catalogue.entries[player->catalogue.count++];
    *entry = (vvm_entry){.id = id};
    VVM_COPY(entry->name, name, VVM_NAME_BYTES);
    return entry;
}

// `name` has VVM_NAME_BYTES. A block that silently kept its old bytes could hold a whole image, but another one.
vvm_entry *vvm_store_add(vvm_player *player, const char *name, uint8_t *image, uint32_t bytes) {
    const uint32_t checksum = vvm_checksum(image, bytes);
    if (!write_free_blocks(player, image, bytes) || !vvm_store_read(player, NEW_OWNER, image, bytes) ||
        vvm_checksum(image, bytes) != checksum) {
        change_owner(&player->catalogue, NEW_OWNER, 0);
        return NULL;
    }
    vvm_entry *entry = vvm_store_find(player, name);
    entry = entry ? entry : new_entry(player, name);
    change_owner(&player->catalogue, entry->id, 0);
    change_owner(&player->catalogue, NEW_OWNER, entry->id);
    entry->bytes = bytes;
    entry->fault = VVM_REFUSAL_DONE;
    return entry;
}

void vvm_store_remove(vvm_player *player, vvm_entry *entry) {
    vvm_catalogue *catalogue = &player->catalogue;
    change_owner(catalogue, entry->id, 0);
    vvm_settings_apply(player, entry->id, NULL);
    for (catalogue->count--; entry < catalogue->entries + catalogue->count; entry++)
        entry[0] = entry[1];
}
