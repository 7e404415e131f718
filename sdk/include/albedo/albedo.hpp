// The whole public API. Every failure is an albedo::Error. Classes are handles: copies share one object.
#pragma once

#include "albedo/axis.hpp"
#include "albedo/calibration.hpp"
#include "albedo/capture.hpp"
#include "albedo/cube.hpp"
#include "albedo/error.hpp"
#include "albedo/files.hpp"
#include "albedo/instrument.hpp"
#include "albedo/model.hpp"
#include "albedo/progress.hpp"
#include "albedo/reflectance.hpp"
#include "albedo/run.hpp"
#include "albedo/seed.hpp"
#include "albedo/simulator.hpp"
#include "albedo/stream.hpp"
#include "albedo/table.hpp"
#include "albedo/version.hpp"
