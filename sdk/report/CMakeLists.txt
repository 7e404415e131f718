albedo_module(report SOURCES document.cpp plots.cpp PUBLIC albedo_core)
