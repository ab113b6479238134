// However a write ends, each earlier file is as it was, or has been replaced by a whole one.
#include "tests/cli/drive.h"

#include <unistd.h>

DRIVE_SUITE(writes);

// Each is given a source, and writes in the folder `out`.
static const char *const commands[] = {
    "$source --emit wgsl -o out",
    "$source --emit bytecode -o out/a.vbc",
    "$source --emit c -o out/a.c --depfile out/a.d",
    "$source --emit web -o out/a.html",
    "render $source --ticks 0-2 -o out",
    "export $source --duration 0.15 --fps 20 -o out",
    "play $source --scenes out/scenes.json --script script",
};

// Leaves what the command makes of one source in `old`, and what it then makes of another in `new`.
static void run_both(const char *command) {
    save("a.volta",
         "k = control 1\nt = play \"bass\" !\"c2\"\nscreen = vis.output [k * vis.ramp] { width = 8, height = 8 }\n");
    save("b.volta",
         "k = control 1\nt = play \"lead\" !\"c4\"\nscreen = vis.output [k * vis.noise] { width = 9, height = 9 }\n");
    save("script", "tick 1\nstore one\nsave out/a.png\n");
    drive(0,
          "rm -rf old new out && mkdir out && source=a.volta && voltac %s && cp -r out old && source=b.volta && "
          "voltac %s && mv out new",
          command, command);
}

// A manifest may also have become one that says that its folder is not complete.
#define EACH_FILE_IS_WHOLE                                                                        \
    "for file in $(cd old && find . -type f); do\n"                                               \
    "  cmp -s old/$file out/$file || cmp -s new/$file out/$file ||\n"                             \
    "    { grep -q '\"complete\": false' out/$file && tail -n 1 out/$file | grep -qx '}'; } ||\n" \
    "    { echo \"$file is damaged at write $turn\" >&2; exit 1; }\n"                             \
    "done\n"

static void fail_each_write(const char *variable, int status) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        run_both(commands[i]);
        drive(0,
              "source=b.volta; for turn in $(seq 16) 50 200 100000; do\n"
              "  rm -rf out && cp -r old out\n"
              "  ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='" BAD_DISK "' %s=$turn voltac %s\n"
              "  case $?:$turn in 0:1) exit 1 ;; 0:*) exec diff -r new out ;; %d:*) ;; *) exit 1 ;; "
              "esac\n" EACH_FILE_IS_WHOLE "done; exit 1",
              variable, commands[i], status);
    }
}

Test(writes, a_full_disk) { fail_each_write("FULL_AT", 3); }
Test(writes, a_kill) { fail_each_write("KILL_AT", 128 + 9); }

Test(writes, a_read_only_folder) {
    const char *powerless = geteuid() ? "" : "setpriv --bounding-set=-dac_override";
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        run_both(commands[i]);
        expect_err(drive(3, "cp -r old out && find out -type d -exec chmod a-w {} + && source=b.volta && %s voltac %s",
                         powerless, commands[i]),
                   "Permission denied");
        drive(0, "chmod -R u+w out && diff -r old out");
    }
}

Test(writes, a_closed_pipe) {
    run_both(commands[1]);
    cr_expect_str_eq(drive(0, "mkfifo pipe && cp -r old out && { : <pipe & } && exec 3>pipe && wait &&"
                              "voltac b.volta --emit bytecode -o out/a.vbc >&3; echo $? && cmp out/a.vbc new/a.vbc")
                         .out,
                     "3\n");
}
