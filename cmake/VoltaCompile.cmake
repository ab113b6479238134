# volta_compile(SOURCE file.volta EMIT kind OUTPUT path [OPTIONS flag...])
#
# Adds a rule that runs voltac, and runs it again when the source, an import or a file that they name changes. `path` is
# in the current build folder. For wgsl and glsl it is a folder, and the rule's outputs are its plan.json and tick.c.
function(volta_compile)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "SOURCE;EMIT;OUTPUT" "OPTIONS")
  if(NOT ARG_SOURCE OR NOT ARG_EMIT OR NOT ARG_OUTPUT OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "volta_compile takes SOURCE, EMIT, OUTPUT and perhaps OPTIONS")
  endif()
  get_filename_component(source "${ARG_SOURCE}" ABSOLUTE)
  get_filename_component(output "${ARG_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(outputs "${output}")
  if(ARG_EMIT MATCHES "^(wgsl|glsl)$")
    set(outputs "${output}/plan.json" "${output}/tick.c")
  endif()
  cmake_policy(PUSH)
  cmake_policy(SET CMP0116 NEW)
  add_custom_command(OUTPUT ${outputs}
    COMMAND Volta::voltac "${source}" --emit ${ARG_EMIT} -o "${output}" --depfile "${output}.d" ${ARG_OPTIONS}
    DEPENDS "${source}" Volta::voltac
    DEPFILE "${output}.d"
    VERBATIM)
  cmake_policy(POP)
endfunction()
