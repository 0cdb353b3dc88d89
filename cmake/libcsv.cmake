# libcsv has no CMake package. A program that links the installed fleetsim library needs no header
# of it, so the shared library that the .deb depends on is enough.
find_library(LIBCSV_LIBRARY NAMES csv libcsv.so.3 REQUIRED)
if(NOT TARGET fleetsim::libcsv)
  add_library(fleetsim::libcsv UNKNOWN IMPORTED)
  set_target_properties(fleetsim::libcsv PROPERTIES IMPORTED_LOCATION ${LIBCSV_LIBRARY})
endif()
