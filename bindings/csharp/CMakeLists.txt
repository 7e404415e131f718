find_program(DOTNET dotnet HINTS ${PROJECT_SOURCE_DIR}/build/dotnet/lib/dotnet REQUIRED)

albedo_wrapper(albedo_csharp_native csharp -module Sdk -namespace Albedo -dllimport albedo_csharp)
set_target_properties(albedo_csharp_native PROPERTIES OUTPUT_NAME albedo_csharp)

# It leaves bin/Albedo/release_netstandard2.1 and bin/Albedo/release_net8.0 here.
set(here ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB sources CONFIGURE_DEPENDS *.cs *.csproj)
add_custom_command(OUTPUT built DEPENDS ${here}/wrapper.cpp ${sources}
    COMMAND ${CMAKE_COMMAND} -E env DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
            ${DOTNET} build ${CMAKE_CURRENT_SOURCE_DIR}/Albedo.csproj --configuration Release --verbosity quiet
            --disable-build-servers --source ${here} --artifacts-path ${here} -p:Generated=${here}/wrapped -p:Version=${PROJECT_VERSION}
    COMMAND ${CMAKE_COMMAND} -E touch built)
add_custom_target(albedo_csharp ALL DEPENDS built)
add_dependencies(albedo_csharp albedo_csharp_native)
