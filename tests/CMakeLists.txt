option(VOLTA_TEST_SAMPLE "Run only a sample of the tests, which is enough to reach the same lines of code" OFF)

# Adds the CTest test NAME with the label TIER. It runs the tests of PROGRAM that match the Criterion pattern FILTER.
function(volta_test_tier name program tier filter)
  add_test(NAME ${name} COMMAND ${program} --filter ${filter})
  # Criterion passes a leaking test unless the leak aborts it. The sanitizer guesses where a loaded driver keeps its
  # thread-local variables, and with some heap layouts it guesses wrong and crashes.
  set(environment ASAN_OPTIONS=abort_on_error=1:intercept_tls_get_addr=0 ${ARGN})
  # Criterion also passes when a pattern matches nothing, as it may after a test is renamed.
  set_tests_properties(${name} PROPERTIES LABELS ${tier} ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Tested: 0 ")
endfunction()

# volta_test(NAME SOURCES file... USES library... [ENVIRONMENT variable=value...]
#            [SLOW pattern...] [RELEASE pattern...] [NOT_IN_SAMPLE pattern...])
#
# Builds one Criterion program. A pattern such as `boards/*` names some of its tests as `suite/test`. CTest runs those
# that match RELEASE as NAME.release, those that match SLOW as NAME.slow, and all the others, the quick tier, as NAME.
# With VOLTA_TEST_SAMPLE, NAME instead runs every test that matches neither RELEASE nor NOT_IN_SAMPLE.
# docs/testing.md says what belongs where.
function(volta_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;ENVIRONMENT;SLOW;RELEASE;NOT_IN_SAMPLE" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${ARG_USES} PkgConfig::CRITERION)
  target_compile_definitions(test_${name} PRIVATE _POSIX_C_SOURCE=200809L VOLTA_ROOT="${PROJECT_SOURCE_DIR}")

  if(VOLTA_TEST_SAMPLE)
    set(left_out ${ARG_RELEASE} ${ARG_NOT_IN_SAMPLE})
    list(APPEND ARG_ENVIRONMENT VOLTA_SAMPLE=1)
  else()
    set(left_out ${ARG_RELEASE} ${ARG_SLOW})
    foreach(tier slow release)
      string(TOUPPER ${tier} keyword)
      list(JOIN ARG_${keyword} | patterns)
      if(patterns)
        volta_test_tier(${name}.${tier} test_${name} ${tier} "@(${patterns})" ${ARG_ENVIRONMENT})
      endif()
    endforeach()
  endif()
  list(JOIN left_out | patterns)
  if(patterns)
    volta_test_tier(${name} test_${name} quick "!(${patterns})" ${ARG_ENVIRONMENT})
  else()
    volta_test_tier(${name} test_${name} quick * ${ARG_ENVIRONMENT})
  endif()
endfunction()

# volta_script_test(NAME TIER SCRIPT argument...): a test that is a shell script, written with tests/cli/drive.sh.
function(volta_script_test name tier script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set(environment ROOT=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} ASAN_OPTIONS=abort_on_error=1
                  VOLTA_SAMPLE=$<$<BOOL:${VOLTA_TEST_SAMPLE}>:1>)
  set_tests_properties(${name} PROPERTIES LABELS ${tier} ENVIRONMENT "${environment}")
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
