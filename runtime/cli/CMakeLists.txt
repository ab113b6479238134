add_executable(voltac bench.c compile.c destinations.c diff.c events.c export.c firmware.c flags.c help.c interrupt.c
                      job.c junit.c main.c manifest.c play.c render.c request.c request_live.c script.c session.c
                      values.c)
target_link_libraries(voltac PRIVATE volta_bytecode volta_compare volta_live volta_shader volta_stdlib PkgConfig::JANSSON)
target_compile_definitions(voltac PRIVATE VOLTA_VERSION="${PROJECT_VERSION}")
set_target_properties(voltac PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
volta_strict(voltac)
