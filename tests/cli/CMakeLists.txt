# drive.h, for any test that runs the real voltac.
volta_library(test_drive SOURCES drive.c USES volta_media PkgConfig::CRITERION PkgConfig::JANSSON)
target_compile_definitions(test_drive PRIVATE VOLTA_ROOT="${PROJECT_SOURCE_DIR}" VOLTA_BINARIES="${PROJECT_BINARY_DIR}")
add_dependencies(test_drive voltac)

volta_test(cli SOURCES controls_test.c diff_test.c files_test.c help_test.c hints_test.c image_test.c render_test.c
  usage_test.c
  USES test_drive volta_vm)
volta_test(map_formats SOURCES map_formats_test.c USES test_drive volta_lights)
volta_test(backends SOURCES backends_test.c corners_test.c extern_test.c map_test.c randomness_test.c wiring_test.c
  USES test_drive
  SLOW *wgpu backends/the_simulations_* backends/the_agents_* backends/vm_frames_*
  RELEASE backends/the_tunnel_holds_*
  NOT_IN_SAMPLE backends/the_agents_* backends/the_examples_pass_on_gl_* corners/*_on_wgpu maps/*_on_wgpu)
volta_test(segments SOURCES segments_test.c USES test_drive SLOW *_on_wgpu NOT_IN_SAMPLE *_on_wgpu)
target_compile_definitions(test_backends PRIVATE C_COMPILER="${CMAKE_C_COMPILER}")
