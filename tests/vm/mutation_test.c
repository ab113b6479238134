// An image that passes the verifier is safe to run, whatever was done to it. The sanitizer build sees a stray access,
// since the block, the layer and the image each have exactly their size.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>

enum { MUTANTS = 4000, MOST_BLOCK_BYTES = 1 << 20 };

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static void run_mutants(const char *source) {
    test_image good = machines_compile(source);
    vvm_image parts;
    vvm_image_open(&parts, good.bytes);
    size_t words = (size_t)(parts.data - good.bytes) / 2; // Any palette is a valid one.
    uint64_t state = 1;
    unsigned ran = 0;
    for (unsigned n = 0; n < MUTANTS; n++) {
        test_image mutant = machines_copy(good);
        for (uint32_t edits = 1 + n % 3; edits--;) {
            uint16_t *word = (uint16_t *)mutant.bytes + next_random(&state) % words;
            uint32_t choice = next_random(&state);
            const uint16_t values[] = {*word + 1, *word - 1, *word ^ 1 << choice / 8 % 16, choice / 8 % 64, 0x7FFF, 0};
            *word = values[choice % (sizeof values / sizeof *values)];
        }
        machines_seal(mutant);
        vvm_config config = machines_config(19, 5, 1 + n % 2);
        config.engine = vvm_engine_available(n / 2 % 3);
        vvm_needs needs;
        if (vvm_measure(mutant.bytes, mutant.size, &config, &needs) == VVM_OK && needs.most < MOST_BLOCK_BYTES) {
            free(machines_draw(mutant, config, n % 5 ? needs.most : needs.least, 2));
            ran++;
        }
        free(mutant.bytes);
    }
    cr_expect(ran > MUTANTS / 20 && ran < MUTANTS, "%u of %d mutants ran", ran, MUTANTS);
}

Test(mutation, what_is_verified_stays_in_its_memory) { run_mutants(machines_busy_source); }
Test(mutation, so_do_splats_repeats_and_media) { run_mutants(machines_lively_source); }
Test(mutation, so_do_scatters_and_volumes) { run_mutants(machines_agents_source); }
Test(mutation, so_do_floats) { run_mutants(machines_float_source); }
