// Talking to the person at the terminal, always on standard error.
#pragma once

#include <string>
#include <vector>

#include "albedo/progress.hpp"

namespace cli {

/// Control characters in users' text cannot steer the terminal.
std::string printable(std::string text);

/// Whether the messages go to a terminal.
bool watched();

void say(const std::string& line);
void say_notes(const std::vector<std::string>& notes);

/// Draws a bar if a terminal is watching. `say` clears it.
void show_progress(const std::string& title, double share);
void clear_progress();

/// Shows a bar, and throws `cancelled` after Ctrl-C.
albedo::Progress progress_bar(const std::string& title);

/// From now on the first Ctrl-C, or request to terminate, only sets `interrupted`.
void catch_interrupts();
bool interrupted();
void wait_for_interrupt();

/// False if the operator interrupts or the input ends.
bool wait_for_enter(const std::string& instruction);

}  // namespace cli
