# volta_test(NAME SOURCES file... USES library...): one Criterion program, run by CTest.
function(volta_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${ARG_USES} PkgConfig::CRITERION)
  target_compile_definitions(test_${name} PRIVATE _POSIX_C_SOURCE=200809L VOLTA_ROOT="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND test_${name})
  # Criterion passes a leaking test unless the leak aborts it. The sanitizer guesses where a loaded driver keeps its
  # thread-local variables, and with some heap layouts it guesses wrong and crashes.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=abort_on_error=1:intercept_tls_get_addr=0)
endfunction()

# volta_bless(NAME COMMAND...): how a family rewrites its snapshots. The target `bless` does so for them all.
add_custom_target(bless)
function(volta_bless name)
  add_custom_target(bless_${name} ${ARGN} DEPENDS voltac VERBATIM)
  add_dependencies(bless bless_${name})
endfunction()

# Each folder with a CMakeLists.txt is one family of tests.
file(GLOB families CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(family ${families})
  get_filename_component(folder ${family} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
