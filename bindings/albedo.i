// The public API as SWIG sees it. No language package is built from it yet.
%module albedo

%{
#include "albedo/albedo.hpp"
%}

%include <std_map.i>
%include <std_string.i>
%include <std_vector.i>

namespace std {
%ignore runtime_error;
class runtime_error {};
}

%rename(same_as) operator==;

%include "albedo/error.hpp"
%include "albedo/version.hpp"
%include "albedo/progress.hpp"
%include "albedo/axis.hpp"
%include "albedo/table.hpp"
%include "albedo/cube.hpp"
%include "albedo/seed.hpp"
%include "albedo/checks.hpp"
%include "albedo/geometry_fit.hpp"
%include "albedo/geometry.hpp"
%include "albedo/calibration.hpp"
%include "albedo/qualification.hpp"
%include "albedo/procedure.hpp"
%include "albedo/history.hpp"
%include "albedo/evaluation.hpp"
%include "albedo/model.hpp"
%include "albedo/capture.hpp"
%include "albedo/backbone.hpp"
%include "albedo/class_map.hpp"
%include "albedo/lot.hpp"
%include "albedo/stream.hpp"
%include "albedo/instrument.hpp"
%include "albedo/simulator.hpp"
%include "albedo/run.hpp"
%include "albedo/files.hpp"
%include "albedo/reflectance.hpp"
%include "albedo/drivers.hpp"

%template(BandGeometries) std::vector<albedo::BandGeometry>;
%template(Backbones) std::vector<albedo::Backbone>;
%template(ClassShares) std::vector<albedo::ClassShare>;
%template(Cubes) std::vector<albedo::Cube>;
%template(DotResiduals) std::vector<albedo::DotResidual>;
%template(Figures) std::map<std::string, double>;
%template(LightSetups) std::vector<albedo::LightSetup>;
%template(HistoryEntries) std::vector<albedo::HistoryEntry>;
%template(Standards) std::vector<albedo::Standard>;
%template(TestResults) std::vector<albedo::TestResult>;
%template(Blocks) std::vector<albedo::Block>;
%template(CheckResults) std::vector<albedo::CheckResult>;
%template(Devices) std::vector<albedo::DeviceInfo>;
%template(Drivers) std::vector<albedo::DriverInfo>;
%template(Spectra) std::vector<albedo::Spectrum>;
%template(ClassFiguresList) std::vector<albedo::ClassFigures>;
%template(Columns) std::vector<albedo::Column>;
%template(Counts) std::vector<std::size_t>;
%template(CountRows) std::vector<std::vector<std::size_t>>;
%template(ComparedModels) std::vector<albedo::ComparedModel>;
%template(Doubles) std::vector<double>;
%template(Fields) std::map<std::string, std::string>;
%template(Gaps) std::vector<albedo::Gap>;
%template(Points) std::vector<albedo::Point>;
%template(Polygons) std::vector<std::vector<albedo::Point>>;
%template(PredictionList) std::vector<albedo::Prediction>;
%template(Regions) std::vector<albedo::Region>;
%template(Seeds) std::vector<albedo::Seed>;
%template(Strings) std::vector<std::string>;
