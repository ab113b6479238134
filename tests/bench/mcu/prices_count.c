// prices_count LIST: for each image that the file names, one to a line, prints the instructions that the VM takes over
// a tick and then the name. It runs on a board, and draws the ticks that the estimate counts.
#include "clock.h"
#include "prices.h"

#include <string.h>

int main(int count, char **arguments) {
    FILE *list = fopen(arguments[count - 1], "r");
    for (char name[PRICES_LONGEST_NAME]; list && fgets(name, sizeof name, list);) {
        name[strcspn(name, "\n")] = 0;
        vvm *machine = prices_load(name);
        uint64_t total = 0;
        for (uint32_t tick = 0, mark = 0; machine && tick <= PRICES_TICKS; tick++) {
            instructions_since(&mark);
            vvm_step(machine, tick, tick / 60.0, 1 / 60.0);
            total += tick ? instructions_since(&mark) : 0;
        }
        if (!machine || printf("%lu %s\n", (unsigned long)(total / PRICES_TICKS), name) < 0)
            return 1;
    }
    return !list || fclose(list);
}
