// Each takes the words that follow its name on the command line.
#pragma once

#include <map>
#include <span>
#include <string>

namespace albedo::bench {

using Words = std::span<const std::string>;

/// Seconds, unless the name says otherwise.
using Results = std::map<std::string, double>;

/// BANDS SIDE SEEDS DISTORTION DEGREES: the peer's tray, to a cube and to a seed table.
Results tray(Words words);

/// FOLDER: the virtual head's trays, classified as they come by the folder's model, and stored there.
Results live(Words words);

/// FILE POINTS: darks, whites and a kernel's scans, equally many and as doubles, to FILE.absorbance.
Results scans(Words words);

/// TABLE: the peer's models and searches.
Results models(Words words);

/// TABLE: the sweet corn paper's selection.
Results genetic(Words words);

/// TABLE: the Medicago paper's stack.
Results stack(Words words);

/// ROWS COLUMNS
Results relieff(Words words);

/// A GB of frames through the open protocol over loopback TCP, CRC included.
Results protocol(Words words);

}  // namespace albedo::bench
