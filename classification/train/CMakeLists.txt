# The built-in recipes are compiled in, as entries of a map.
file(GLOB recipes CONFIGURE_DEPENDS recipes/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
foreach(recipe IN LISTS recipes)
    get_filename_component(name ${recipe} NAME_WE)
    file(READ ${recipe} text)
    string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_recipes.inc CONTENT "@entries@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp steps/*.cpp)
albedo_module(train
    SOURCES ${sources}
    APART steps/manhattan.cpp
    PUBLIC albedo_core albedo_predict albedo_eigen
    PRIVATE Boost::headers nlohmann_json::nlohmann_json PkgConfig::highway PkgConfig::toml PkgConfig::xgboost plain::svm)
target_include_directories(albedo_train PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
