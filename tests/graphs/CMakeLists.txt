# No tests of its own: the other families build and draw field graphs with it.
add_library(test_graphs STATIC graphs.c)
target_link_libraries(test_graphs PUBLIC volta_draw PkgConfig::CRITERION)
