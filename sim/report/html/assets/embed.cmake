# Script: joins page.html, its styles and scripts, and dygraphs into the C++ file OUTPUT.
file(READ ${DYGRAPHS_SCRIPT} dygraphs_script)
string(REGEX REPLACE "//# sourceMappingURL=.*" "" dygraphs_script "${dygraphs_script}")
file(READ ${DYGRAPHS_LICENCE} dygraphs_licence)
string(REPLACE "&" "&amp;" dygraphs_licence "${dygraphs_licence}")
string(REPLACE "<" "&lt;" dygraphs_licence "${dygraphs_licence}")

file(READ ${CMAKE_CURRENT_LIST_DIR}/report.css style)
foreach(name elements accounts charts readings viewport bands timeline lanes studies tables report)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name}.js part)
  string(APPEND script "${part}")
endforeach()

file(READ ${CMAKE_CURRENT_LIST_DIR}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "#include \"sim/report/html/assets/shell.h\"

std::string_view fleetsim::report::html_shell() { return R\"fleetsim(${page})fleetsim\"; }
")
