# fleetsim-hcl, the Go program that evaluates folders of Terraform files, and the providers' rules for it.

# Each provider's rules become a string literal, which fleetsim sends with every request.
file(GLOB rule_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} sim/providers/*/import/files/*.hcl)
foreach(file IN LISTS rule_files)
  file(READ ${file} rules)
  file(CONFIGURE OUTPUT generated/${file}.inc CONTENT "R\"rules(@rules@)rules\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()

set(FLEETSIM_GOPATH /usr/share/gocode CACHE PATH "Where the sources of the Go libraries are")
set(go ${CMAKE_COMMAND} -E env GO111MODULE=off GOPATH=${FLEETSIM_GOPATH} GOFLAGS= CGO_ENABLED=0
  GOCACHE=${PROJECT_BINARY_DIR}/go-cache go)
set(hcl_program ${PROJECT_BINARY_DIR}/fleetsim-hcl)
file(GLOB hcl_sources CONFIGURE_DEPENDS tools/hcl/*.go tools/hcl/*.hcl)
add_custom_command(OUTPUT ${hcl_program} DEPENDS ${hcl_sources} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tools/hcl
  COMMAND ${go} build -trimpath "-ldflags=-s -w" -o ${hcl_program} . COMMAND ${CMAKE_COMMAND} -E touch ${hcl_program}
  VERBATIM)

# The target is always there, so that it can be built once Go has been installed. It is part of `all`
# only where that is known to work.
find_program(GO_PROGRAM go NO_CACHE)
if(PROJECT_IS_TOP_LEVEL AND GO_PROGRAM AND EXISTS ${FLEETSIM_GOPATH}/src/github.com/hashicorp/hcl/v2)
  add_custom_target(hcl ALL DEPENDS ${hcl_program})
else()
  add_custom_target(hcl DEPENDS ${hcl_program})
endif()
