# Makes voltac the module volta.wasm, and puts beside it the files that go with it.
target_sources(voltac PRIVATE command.c language_server.c lights.c speaker.c stage.c stage_build.c stage_gpu.c)
get_target_property(sources voltac SOURCES)
list(REMOVE_ITEM sources bench.c calibrate.c play.c script.c script_window.c sequence.c)
set_property(TARGET voltac PROPERTY SOURCES ${sources} ${CMAKE_CURRENT_SOURCE_DIR}/left_out.c)
set_target_properties(voltac PROPERTIES OUTPUT_NAME linked SUFFIX .wasm)

# The stack comes first, so that overflowing it traps. With at most 2 GiB, no pointer is negative in JavaScript.
# With any level but -O0, Clang would run whichever wasm-opt is installed.
math(EXPR stack_bytes "8 << 20")
math(EXPR memory_bytes "2 << 30")
target_link_options(voltac PRIVATE -mexec-model=reactor -O0 -Wno-unused-command-line-argument
  LINKER:--stack-first,-z,stack-size=${stack_bytes},--max-memory=${memory_bytes},--export=malloc,--export=free
  $<$<CONFIG:Release>:LINKER:--strip-all,--compress-relocations>)

# Binaryen takes a tenth off the module. It is told the features, since stripping has removed their list.
find_program(WASM_OPT wasm-opt REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(features exception-handling bulk-memory nontrapping-float-to-int sign-ext mutable-globals multivalue reference-types)
list(TRANSFORM features PREPEND --enable-)
# The lowest KiB is the far end of the stack, so Binaryen may fold small offsets into loads and stores. Its inlining makes
# the module larger after gzip, except for functions of a few instructions.
set(smaller -Oz --low-memory-unused --always-inline-max-function-size=5 --flexible-inline-max-function-size=0
            --one-caller-inline-max-function-size=0)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/volta.wasm DEPENDS voltac
  COMMAND ${WASM_OPT} ${smaller} ${features} $<TARGET_FILE:voltac> -o ${PROJECT_BINARY_DIR}/volta.wasm VERBATIM)
add_custom_target(module DEPENDS ${PROJECT_BINARY_DIR}/volta.wasm)

# These run for every node, every sample and every pixel. The rest is built for size.
target_compile_options(volta_base PRIVATE -O2 -finline-functions)
target_compile_options(volta_vm PRIVATE -O2 -finline-functions)
target_compile_options(volta_audio PRIVATE -O2 -finline-functions)

file(COPY ${VOLTA_FONT_EXTRALIGHT} ${VOLTA_FONT_REGULAR} ${VOLTA_FONT_BOLD} DESTINATION ${PROJECT_BINARY_DIR}/fonts)
include(notices.cmake)
