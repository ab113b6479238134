# Writes the library's .volta files, FILES under ROOT, as the C table that library.h declares.
set(table "")
foreach(path ${FILES})
  get_filename_component(module ${path} NAME_WE)
  if(path MATCHES "^(bundled/)?(vis[^/]*|prelude)/") # The files of a folder make one module.
    set(module ${CMAKE_MATCH_2})
  endif()
  file(SIZE ${ROOT}/${path} length)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND table "    {\"${module}\", \"stdlib/${path}\", \"${escaped}\", ${length}},\n")
endforeach()
list(LENGTH FILES count)
file(WRITE ${OUTPUT} "#include \"stdlib/library.h\"\n\nconst library_file library_files[] = {\n${table}};\n"
                     "const uint32_t library_file_count = ${count};\n")
