// Calibrates a spectrometer step by step, and measures kernels one at a time, as a program with buttons
// would.
#include <iostream>

#include <albedo/albedo.hpp>

int main() try {
    auto spectrometer = albedo::Spectrometer::open("virtual:ftnir");
    for (auto procedure = spectrometer.begin_calibration(); !procedure.done(); procedure.proceed())
        std::cout << procedure.prompt().text << '\n';

    auto stream = spectrometer.stream({.count = 3, .trigger = albedo::Trigger::manual});
    for (int kernel = 0; kernel < 3; ++kernel) {
        stream.trigger();
        const albedo::Table row = stream.next().table();
        std::cout << row.column("id").cells[0] << ": absorbance " << row.spectra[0] << " at "
                  << row.axis.values[0] << " per cm\n";
    }
    stream.close();
} catch (const albedo::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
