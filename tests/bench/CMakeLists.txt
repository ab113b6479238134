# volta_bench(NAME SOURCES file... USES library...): the program bench_NAME, beside voltac.
function(volta_bench name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(bench_${name} ${ARG_SOURCES})
  target_link_libraries(bench_${name} PRIVATE ${ARG_USES})
  target_compile_definitions(bench_${name} PRIVATE _POSIX_C_SOURCE=200809L)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(bench_${name} voltac)
endfunction()

volta_bench(compile SOURCES compile.c USES volta_engine volta_shader)
volta_bench(gpu SOURCES gpu/race.c gpu/uniforms.c USES volta_engine volta_compare volta_shader)
volta_bench(live SOURCES live.c USES test_receiver volta_draw)
volta_bench(voices SOURCES voices.c USES volta_audio volta_draw)
