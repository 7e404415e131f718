find_package(Java 25 REQUIRED COMPONENTS Development)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
find_path(JNI_HEADERS jni.h HINTS ${javac}/../../include REQUIRED)

albedo_wrapper(albedo_java_native java -module Albedo -package albedo)
target_include_directories(albedo_java_native SYSTEM PRIVATE ${JNI_HEADERS} ${JNI_HEADERS}/linux)
set_target_properties(albedo_java_native PROPERTIES OUTPUT_NAME albedo_java)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
add_custom_command(OUTPUT albedo.jar DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/wrapper.cpp ${sources}
    COMMAND ${CMAKE_COMMAND} -E rm -rf classes src
    COMMAND ${CMAKE_COMMAND} -E copy_directory wrapped src/albedo
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/albedo src/albedo
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/module-info.java src
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 25 -encoding UTF-8 -Xlint:all -Xdoclint:all,-missing -Werror -d classes
            src/module-info.java src/albedo/*.java
    COMMAND ${Java_JAR_EXECUTABLE} --create --file albedo.jar -C classes .)
add_custom_target(albedo_java ALL DEPENDS albedo.jar)
add_dependencies(albedo_java albedo_java_native)
