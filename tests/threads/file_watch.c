// Each way of saving wakes the watching thread. A save that is missed waits for an hour, past the suite's limit.
#include "runtime/os/file_watch.h"
#include "tests/cli/drive.h"

TestSuite(file_watch, .init = drive_start, .fini = drive_end, .timeout = 120);

Test(file_watch, sees_every_way_of_saving) {
    static const char *const saves[][2] = {{"a", "echo 2 >a"},
                                           {"a", "echo 3 >draft && mv draft a"},
                                           {"a", "rm a"},
                                           {"a", "echo 4 >a"},
                                           {"link", "echo 2 >other/b"},
                                           {"link", "echo 3 >other/draft && mv other/draft other/b"},
                                           {"link", "ln -sf a link"},
                                           {"other", "touch other/frame"}};
    drive(0, "mkdir other && echo 1 >a && echo 1 >other/b && ln -s other/b link");
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        file_watch *watch = file_watch_open();
        cr_assert_not_null(watch);
        file_watch_add(watch, saves[i][0]);
        drive(0, "%s", saves[i][1]);
        file_watch_wait(watch, 3600);
        file_watch_close(watch);
    }
}
