#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/results.hpp"

namespace cli {

/// Each command reads those that it declares.
struct Arguments {
    bool json = false;
    bool force = false;
    std::string address;
    std::string input;
    std::vector<std::string> inputs;
    std::string out;
    std::string model;
    std::string quantity = "unstated";
    bool resample = false;

    bool yes = false;
    std::string report;
    std::string profile;
    bool print_profile = false;
    bool correct_axis = false;
    std::optional<std::string> name;
    std::optional<double> dot_pitch_mm;
    std::string certificates;
    std::string white_certificate;
    std::string dark_certificate;
    albedo::CalibrationOptions calibration;
    albedo::OpenOptions open;
    albedo::StreamOptions stream;
    std::optional<std::size_t> count;
    std::vector<std::string> meta;
    std::vector<std::string> tiles;
    double wait_s = 0;
    int port = 0;
    int size = 2192;

    std::string white;
    std::string dark;
    albedo::References references = albedo::References::automatic;
    albedo::ImageOptions images;
    std::string target;
    double limit = 0;
    albedo::ConvertOptions convert;
    albedo::TrainOptions train;
    albedo::TransferOptions transfer;
    std::string other;
};

Result demo(const Arguments& arguments);

albedo::Certificates certificates_of(const Arguments& arguments);

/// How often each label occurs.
struct LabelCounts {
    std::map<std::string, std::size_t> counts;

    LabelCounts& add(const std::vector<std::string>& labels);
    void report(Result& result) const;
};

albedo::LotOptions lot_options(const Arguments& arguments, const albedo::Model& model);

/// With the features that the model needs or, without one, that the arguments ask for.
albedo::Table read_images(const Arguments& arguments, const std::vector<std::string>& paths,
                          const albedo::Model& model);

void print(const Result& result, bool as_json);

}  // namespace cli
