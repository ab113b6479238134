volta_test(ir SOURCES base.c dump.c graph.c graph_verify.c maths.c plan_verify.c small_plan.c text.c
           USES test_graphs PkgConfig::JANSSON)

# Locales whose decimal mark is not a point, since few machines have one. localedef warns of all that they leave out.
foreach(locale comma two_bytes)
  execute_process(COMMAND localedef -c -f ${CMAKE_CURRENT_SOURCE_DIR}/comma.charmap
                          -i ${CMAKE_CURRENT_SOURCE_DIR}/${locale}.locale ${CMAKE_CURRENT_BINARY_DIR}/${locale}
                  OUTPUT_QUIET ERROR_QUIET)
endforeach()
target_compile_definitions(test_ir PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

volta_test(maths SOURCES accuracy.c operands.c same_bits.c USES test_drive volta_ir volta_vm
  SLOW same_bits/in_a_web_page)

# The libraries that turn a program into an image or a shader.
foreach(library base ir lang stdlib compiler shader bytecode)
  list(APPEND compiling $<TARGET_FILE:volta_${library}>)
endforeach()
add_test(NAME maths_no_libm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/no_libm.sh ${compiling})
