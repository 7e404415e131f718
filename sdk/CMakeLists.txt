add_subdirectory(formats)
add_subdirectory(imaging)

albedo_module(sdk
    SOURCES acquisition/acquirer.cpp acquisition/connection.cpp acquisition/drivers.cpp
            acquisition/head.cpp acquisition/instrument.cpp acquisition/procedure.cpp
            acquisition/processor.cpp acquisition/rig.cpp acquisition/simulator.cpp acquisition/source.cpp
            acquisition/spectrometer.cpp             acquisition/spectrum_referencing.cpp acquisition/stream.cpp
            measurement/calibration.cpp measurement/capture.cpp measurement/certificates.cpp
            measurement/reflectance.cpp measurement/seed_table.cpp
            models/evaluation.cpp models/input.cpp models/model.cpp
            storage/calibration_file.cpp storage/calibration_store.cpp storage/files.cpp storage/journal.cpp storage/run.cpp
            storage/run_folder.cpp storage/run_writer.cpp storage/segment.cpp
            version.cpp
    PUBLIC albedo_calibration albedo_drivers albedo_formats albedo_imaging albedo_train albedo_virtual
    PRIVATE Boost::headers nlohmann_json::nlohmann_json)
target_include_directories(albedo_sdk PUBLIC include)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS ALBEDO_VERSION="${PROJECT_VERSION}")

# What programs link: all of the code, and the public headers alone.
add_library(albedo_api INTERFACE)
add_library(albedo::albedo ALIAS albedo_api)
target_include_directories(albedo_api INTERFACE include)
target_compile_features(albedo_api INTERFACE cxx_std_20)
target_link_libraries(albedo_api INTERFACE albedo_types $<LINK_ONLY:albedo_sdk>)
