#include "terminal.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "albedo/error.hpp"

namespace cli {
namespace {

std::atomic<bool> interrupt_came = false;

}  // namespace

bool watched() {
    return isatty(STDERR_FILENO) == 1;
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c >= 0 && c < ' ' && c != '\n'; }, '?');
    return text;
}

void say(const std::string& line) {
    clear_progress();
    std::fputs((printable(line) + '\n').c_str(), stderr);
}

void say_notes(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) say("Note: " + note);
}

void show_progress(const std::string& title, double share) {
    constexpr int width = 30;
    const int filled = static_cast<int>(std::clamp(share, 0.0, 1.0) * width);
    if (watched())
        fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%\x1b[K", title, std::string(filled, '#'), width,
                   100 * share);
}

void clear_progress() {
    if (watched()) std::fputs("\r\x1b[K", stderr);
}

albedo::Progress progress_bar(const std::string& title) {
    return [title](double share) {
        if (interrupted()) throw albedo::Error(albedo::ErrorCode::cancelled, "interrupted");
        show_progress(title, share);
    };
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupt_came = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool interrupted() {
    return interrupt_came;
}

void wait_for_interrupt() {
    while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

bool wait_for_enter(const std::string& instruction) {
    say(instruction + " Then press Enter.");
    for (char letter = 0; letter != '\n';) {
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (interrupted() || (poll(&input, 1, 100) > 0 && read(STDIN_FILENO, &letter, 1) != 1)) return false;
    }
    return true;
}

}  // namespace cli
