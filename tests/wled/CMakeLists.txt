volta_test(wled SOURCES client_test.c mock.c USES test_drive test_receiver volta_lights)

# The usermod is C++, but needs none of its library.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_library(test_usermod_host OBJECT host.cpp ${PROJECT_SOURCE_DIR}/ports/wled/volta.cpp)
  target_include_directories(test_usermod_host PRIVATE . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/vm)
  target_compile_options(test_usermod_host PRIVATE -std=gnu++11 -O1 -fno-exceptions -fno-rtti -fno-threadsafe-statics
                                                   -Wall -Wextra -Wshadow $<$<BOOL:${VOLTA_WERROR}>:-Werror>)
  volta_test(usermod SOURCES usermod_test.c $<TARGET_OBJECTS:test_usermod_host> USES test_drive volta_vm m)
  set_target_properties(test_usermod PROPERTIES LINKER_LANGUAGE C)
elseif(DEFINED ENV{VOLTA_FULL})
  message(SEND_ERROR "The tests of the WLED usermod need g++")
endif()
