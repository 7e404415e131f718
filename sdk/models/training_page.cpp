#include "sdk/models/training_page.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "albedo/version.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/plots.hpp"

namespace albedo {
namespace {

using report::Row;
using report::Series;
using train::ClassStudy;

constexpr std::size_t most_columns = 60;

std::string percent(double share) {
    return std::isnan(share) ? "" : fmt::format("{:.1f}%", 100 * share);
}

std::string number(double value) {
    return std::isnan(value) ? "" : fmt::format("{:.4g}", value);
}

Row rates(Row cells, const auto& figures) {
    for (const double share : {figures.precision, figures.sensitivity, figures.specificity, figures.f1})
        cells.push_back(percent(share));
    cells.push_back(std::isnan(figures.auc) ? "" : fmt::format("{:.3f}", figures.auc));
    return cells;
}

Row rate_headings(Row cells) {
    cells.insert(cells.end(), {"Precision", "Sensitivity", "Specificity", "F1", "AUC"});
    return cells;
}

class Page {
public:
    Page(const ModelInfo& model, const train::Study& study)
        : model_(model), study_(study), regression_(model.classes.empty()) {}

    std::string write(const std::vector<std::string>& ids) {
        summarise();
        if (!model_.compared.empty()) compare();
        regression_ ? show_errors() : show_confusion();
        show_data();
        if (!study_.importance.empty()) show_importance();
        show_outliers(ids);
        tabulate_columns();
        if (!study_.tried.empty()) list_trials();
        return page_.html();
    }

private:
    std::string axis_label() const { return report::axis_label(study_.axis.unit); }

    std::string column_name(std::size_t column) const {
        return column < study_.axis.size()
                   ? fmt::format("{:g} {}", study_.axis.values[column], unit_name(study_.axis.unit))
                   : study_.features[column - study_.axis.size()];
    }

    template <class Make>
    std::vector<Series> by_class(Make make) const {
        std::vector<Series> series(study_.classes.size());
        std::ranges::transform(study_.classes, series.begin(), make);
        return series;
    }

    void summarise() {
        const auto accuracy = [](const Evaluation& each) {
            return each.rows == 0
                       ? ""
                       : fmt::format(
                             "{} of {} rows (95% interval {} to {}); {} with unknown as wrong; kappa {:.3f}",
                             percent(each.accuracy), each.rows, percent(each.accuracy_low),
                             percent(each.accuracy_high), percent(each.strict_accuracy), each.kappa);
        };
        std::vector<std::string> inputs;
        if (model_.axis.size() > 0)
            inputs.push_back(model_.axis.size() > 24
                                 ? model_.axis.describe()
                                 : fmt::format("{:g} {}", fmt::join(model_.axis.values, ", "),
                                               unit_name(model_.axis.unit)));
        if (!model_.features.empty())
            inputs.push_back(model_.features.size() > most_columns
                                 ? fmt::format("{} features", model_.features.size())
                                 : join(model_.features));
        page_.facts(
            {Row{"Predicts", regression_ ? model_.value : fmt::format("{} classes", model_.classes.size())},
             Row{"From", join(inputs, "; ")}, Row{"Steps", study_.steps},
             Row{"Right in cross-validation", accuracy(study_.cv)},
             Row{"Right in the test", accuracy(study_.test)},
             Row{"RMS error in cross-validation", number(model_.rmsecv)},
             Row{"RMS error in the test", number(model_.rmsep)},
             Row{"With shuffled labels",
                 model_.permuted.empty()
                     ? ""
                     : fmt::format("{} on average in {} rounds; p = {:.2g}", percent(mean(model_.permuted)),
                                   model_.permuted.size(), model_.p_value)},
             Row{"Albedo", version()}});
        page_.paragraph(
            "Each row was judged by a model that was chosen and fitted without it. The figures hold for "
            "seeds like "
            "these: another harvest, lot or instrument may do worse.");
        for (const std::string& note : model_.notes) page_.paragraph(note);
    }

    void compare() {
        page_.heading("Models compared");
        const auto headline = [&](const Summary& each) {
            return regression_ ? number(each.rms_error) : percent(each.accuracy);
        };
        std::vector<Row> accuracies;
        std::vector<Row> details;
        for (const ComparedModel& each : model_.compared) {
            const std::string name = each.name + (each.saved ? " (saved)" : "");
            const Summary& judged = model_.test_rows > 0 ? each.test : each.cv;
            accuracies.push_back(
                {name, headline(each.training), headline(each.cv), headline(each.test), each.settings});
            details.push_back(rates({name, fmt::format("{:.3f}", judged.kappa)}, judged));
        }
        page_.table({"Model", "Training", "CV", "Test", "Settings"}, accuracies);
        if (regression_) return;
        page_.heading(model_.test_rows > 0 ? "The same models in the test"
                                           : "The same models in cross-validation");
        page_.table(rate_headings({"Model", "Kappa"}), details);
    }

    void show_errors() {
        page_.heading("Errors");
        const auto [least, most] = std::ranges::minmax(study_.values);
        const std::vector<double> ends{least, most};
        page_.figure(report::class_plot("Known " + model_.value, "Predicted",
                                        {Series{"", study_.values, study_.predicted, false, true},
                                         Series{"", ends, ends, true}}),
                     "Each row while it was held out.");
    }

    void show_confusion() {
        const bool tested = study_.test.rows > 0;
        const Evaluation& figures = tested ? study_.test : study_.cv;
        page_.heading(tested ? "Each class, in the test" : "Each class, in cross-validation");
        std::vector<Row> rows;
        std::vector<std::vector<std::size_t>> counts;
        for (const ClassFigures& each : figures.classes) {
            rows.push_back(rates({each.name, std::to_string(each.rows)}, each));
            counts.push_back(each.taken_for);
        }
        rows.push_back(rates({"(all)", std::to_string(figures.rows)}, figures));
        page_.table(rate_headings({"Class", "Rows"}), rows);
        page_.figure(report::confusion_plot(model_.classes, counts),
                     "The confusion matrix: what each class was taken for.");
        page_.figure(report::confusion_plot(model_.classes, model_.confusion),
                     "The same for all held-out rows, with unknown (?) apart.");
    }

    void show_data() {
        page_.heading("The training rows");
        const auto points = static_cast<std::ptrdiff_t>(study_.axis.size());
        const auto spectra = [&](auto value) {
            return by_class([&](const ClassStudy& each) {
                Series series{"", study_.axis.values};
                for (std::ptrdiff_t point = 0; point < points; ++point)
                    series.y.push_back(value(each, point));
                return series;
            });
        };
        const std::string quantity =
            model_.quantity == Quantity::unstated ? "Value" : quantity_name(model_.quantity);
        if (points > 0) {
            page_.figure(report::class_plot(
                             axis_label(), quantity,
                             spectra([](const ClassStudy& each, auto point) { return each.means[point]; })),
                         regression_ ? "The mean spectrum." : "The mean spectrum of each class.");
            page_.figure(report::class_plot(axis_label(), "Standard deviation",
                                            spectra([](const ClassStudy& each, auto point) {
                                                return each.deviations[point];
                                            })),
                         "The spread about it.");
        }
        page_.figure(
            report::class_plot("First component", "Second component", by_class([](const ClassStudy& each) {
                                   return Series{"", each.first_scores, each.second_scores, false, true};
                               })),
            "Principal component scores, after preprocessing.");
        if (!regression_) page_.figure(report::legend(model_.classes), "The classes' colours.");
    }

    void show_importance() {
        constexpr std::size_t most_bars = 14;
        page_.heading("What the model depends on");
        page_.paragraph(
            "Importance is how much worse held-out rows fare when a band, a stretch of the spectrum or a "
            "feature is "
            "shuffled among them, from 0 to 100. It describes the model, and does not show a cause.");
        Series along;
        for (const train::Importance& each : study_.importance)
            if (each.column < study_.axis.size()) {
                along.x.push_back(study_.axis.values[each.column]);
                along.y.push_back(each.score);
            }
        if (!along.x.empty())
            page_.figure(report::line_plot(axis_label(), "Importance", {along}),
                         "Importance along the spectrum.");
        std::vector<train::Importance> ranked = study_.importance;
        std::ranges::stable_sort(ranked, std::greater(), &train::Importance::score);
        std::vector<std::string> names;
        std::vector<double> scores;
        for (const train::Importance& each : std::span(ranked).first(std::min(ranked.size(), most_bars))) {
            names.push_back(column_name(each.column));
            scores.push_back(each.score);
        }
        page_.figure(report::bar_plot(names, scores), "The most important.");
        for (const train::Effect& effect : study_.effects) {
            std::vector<Series> series;
            series.reserve(effect.answers.size());
            for (const train::Numbers& answers : effect.answers)
                series.push_back({"", effect.settings, answers});
            page_.figure(
                report::class_plot(column_name(effect.column),
                                   regression_ ? model_.value : "Mean probability", series),
                fmt::format("The effect of {}, with all else as measured.", column_name(effect.column)));
        }
    }

    void show_outliers(const std::vector<std::string>& ids) {
        constexpr std::size_t most_named = 200;
        const auto named = [&](const std::vector<std::size_t>& rows) {
            std::vector<std::string> names;
            for (const std::size_t row : std::span(rows).first(std::min(rows.size(), most_named)))
                names.push_back(ids[row]);
            return rows.empty() ? ""
                                : fmt::format("{} rows: {}{}", rows.size(), join(names),
                                              rows.size() > most_named ? ", …" : "");
        };
        page_.heading("Outliers");
        page_.facts({Row{"Unlike the others, so worth a second look",
                         study_.unusual.empty() ? "None" : named(study_.unusual)},
                     Row{"Screened out of training", named(study_.screened)}});
        page_.figure(report::class_plot("T², as a share of its limit", "Q, as a share of its limit",
                                        by_class([](const ClassStudy& each) {
                                            return Series{"", each.t2, each.q, false, true};
                                        })),
                     "Distances from the nearest class (T²) and from the other rows' principal plane (Q). "
                     "Beyond 1 a sample is unknown.");
    }

    /// A few classes to a table, so that it fits the page.
    void tabulate_columns() {
        constexpr std::size_t side_by_side = 4;
        const std::size_t columns = study_.classes.front().means.size();
        const std::size_t first = columns <= most_columns ? 0 : study_.axis.size();
        if (columns == first || columns - first > most_columns) return;
        page_.heading("Means and standard deviations");
        for (auto rest = std::span(study_.classes); !rest.empty();) {
            const auto part = rest.first(std::min(rest.size(), side_by_side));
            rest = rest.subspan(part.size());
            Row headings{""};
            for (const ClassStudy& each : part) headings.push_back(each.name);
            std::vector<Row> rows;
            for (std::size_t column = first; column < columns; ++column) {
                Row& row = rows.emplace_back(Row{column_name(column)});
                for (const ClassStudy& each : part)
                    row.push_back(
                        fmt::format("{:.4g} ± {:.2g}", each.means[column], each.deviations[column]));
            }
            page_.table(headings, rows);
        }
    }

    void list_trials() {
        page_.heading("Everything tried");
        page_.paragraph(
            "The search chose by these figures, so the best of them are too good. Quote those at the top of "
            "the page.");
        std::vector<Row> rows;
        rows.reserve(study_.tried.size());
        for (const train::Tried& each : study_.tried)
            rows.push_back({each.steps, regression_ ? number(each.figure) : percent(each.figure),
                            each.chosen        ? "saved"
                            : each.finalist    ? "finalist"
                            : each.passed_over ? "estimated"
                                               : ""});
        page_.table({"Steps", regression_ ? "RMS error" : "Right", ""}, rows);
    }

    const ModelInfo& model_;
    const train::Study& study_;
    bool regression_;
    report::Document page_{"Model report"};
};

}  // namespace

std::string training_page(const ModelInfo& model, const train::Study& study,
                          const std::vector<std::string>& ids) {
    return Page(model, study).write(ids);
}

}  // namespace albedo
