file(GLOB sources CONFIGURE_DEPENDS *.cpp)
albedo_module(report SOURCES ${sources} PUBLIC albedo_core)
