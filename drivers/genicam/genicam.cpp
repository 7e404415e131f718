// GigE Vision and USB3 Vision cameras through Aravis, as a plug-in. It never discovers: it contacts one
// address.
#include <algorithm>
#include <cmath>
#include <utility>

#include <arv.h>

#include "albedo/plugin.hpp"
#include "pixel_formats.hpp"

namespace albedo::genicam {
namespace {

using plugin::Call;

template <class Object>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { g_object_unref(object); })>;

/// Calls a function whose last parameter is a GError**, and fails with that error.
template <class Function, class... Arguments>
auto checked(const Call& call, Function function, Arguments... arguments) {
    GError* error = nullptr;
    const auto check = [&] {
        if (!error) return;
        const std::unique_ptr<GError, void (*)(GError*)> owner(error, g_error_free);
        const bool silent = g_error_matches(error, ARV_DEVICE_ERROR, ARV_DEVICE_ERROR_TIMEOUT) ||
                            g_error_matches(error, ARV_DEVICE_ERROR, ARV_DEVICE_ERROR_NOT_FOUND);
        call.fail(silent ? ALBEDO_DISCONNECTED : ALBEDO_DEVICE,
                  std::string(error->message) + "; check the camera, and that no other program uses it");
    };
    if constexpr (std::is_void_v<decltype(function(arguments..., &error))>) {
        function(arguments..., &error);
        check();
    } else {
        const auto result = function(arguments..., &error);
        check();
        return result;
    }
}

/// Connecting a datagram socket sends nothing, and shows which of this computer's addresses leads to the
/// camera.
ArvDevice* open_gige(const Call& call, const std::string& target) {
    const Owned<GInetAddress> camera(g_inet_address_new_from_string(target.c_str()));
    if (!camera) call.fail(ALBEDO_USAGE, "give the camera's IPv4 address, or usb/VENDOR/PRODUCT/SERIAL");
    const Owned<GSocket> probe(
        checked(call, g_socket_new, G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP));
    checked(call, g_socket_connect, probe.get(),
            Owned<GSocketAddress>(g_inet_socket_address_new(camera.get(), 3956)).get(), nullptr);
    const Owned<GSocketAddress> local(checked(call, g_socket_get_local_address, probe.get()));
    return checked(call, arv_gv_device_new,
                   g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(local.get())), camera.get());
}

ArvDevice* open_usb3(const Call& call, const std::string& target) {
    const std::unique_ptr<char*, void (*)(char**)> parts(g_strsplit(target.c_str(), "/", 4), g_strfreev);
    if (g_strv_length(parts.get()) != 4)
        call.fail(ALBEDO_USAGE, "give usb/VENDOR/PRODUCT/SERIAL, as the camera's USB strings");
    return checked(call, arv_uv_device_new, parts.get()[1], parts.get()[2], parts.get()[3]);
}

class Camera {
public:
    Camera(const Call& call, const std::string& target) : trigger_line_(call.option("trigger_line")) {
        const std::string format = call.option("format");
        const std::string strobe_line = call.option("strobe_line");
        const Owned<ArvDevice> device(target.starts_with("usb/") ? open_usb3(call, target)
                                                                 : open_gige(call, target));
        camera_.reset(checked(call, arv_camera_new_with_device, device.get()));
        // The last program may have left it running.
        checked(call, arv_camera_stop_acquisition, camera_.get());
        make_linear(call);
        choose_format(call, format);
        if (!strobe_line.empty()) {
            set_word(call, "LineSelector", strobe_line);
            if (has(call, "LineMode") && word(call, "LineMode") != "Output")
                set_word(call, "LineMode", "Output");
            set_word(call, "LineSource", "ExposureActive");
        }
        checked(call, arv_camera_set_acquisition_mode, camera_.get(), ARV_ACQUISITION_MODE_CONTINUOUS);
        read_identity(call);

        stream_.reset(checked(call, arv_camera_create_stream, camera_.get(), nullptr, nullptr));
        const guint payload = checked(call, arv_camera_get_payload, camera_.get());
        if (ARV_IS_GV_STREAM(stream_.get()))
            g_object_set(stream_.get(), "socket-buffer", ARV_GV_STREAM_SOCKET_BUFFER_FIXED,
                         "socket-buffer-size", static_cast<int>(2 * payload), nullptr);
        for (int i = 0; i < 4; ++i) arv_stream_push_buffer(stream_.get(), arv_buffer_new_allocate(payload));
    }

    void describe(const Call& /*call*/, albedo_description* description) const {
        description->serial = serial_.c_str();
        description->model = model_.c_str();
        description->settings = settings_.c_str();
        description->has_trigger_line = trigger_line_.empty() ? 0 : 1;
    }

    /// Many cameras clip a little below the format's highest value.
    void describe_sensor(const Call& call, albedo_sensor* sensor) const {
        double shortest = 0;
        double longest = 0;
        checked(call, arv_camera_get_exposure_time_bounds, camera_.get(), &shortest, &longest);
        const int highest = (1 << format_.depth) - 1;
        *sensor = {sensor->size,
                   width_,
                   height_,
                   highest - (highest >> 8),
                   std::lround(std::ceil(shortest)),
                   std::lround(std::floor(std::min(longest, 6e7)))};
    }

    std::int64_t set_exposure(const Call& call, std::int64_t exposure_us) {
        checked(call, arv_camera_set_exposure_time, camera_.get(), static_cast<double>(exposure_us));
        return std::lround(checked(call, arv_camera_get_exposure_time, camera_.get()));
    }

    void start(const Call& call, int on_line) {
        if (on_line != 0 && trigger_line_.empty())
            call.fail(ALBEDO_USAGE, "name the camera's input with trigger_line=");
        stop(call);
        checked(call, arv_camera_set_trigger, camera_.get(),
                on_line != 0 ? trigger_line_.c_str() : "Software");
        checked(call, arv_camera_start_acquisition, camera_.get());
        last_id_ = 0;
    }

    /// A frame that is already there was not asked for, and would be taken for this trigger's.
    void trigger(const Call& call) {
        if (drop_frames(0) > 0) call.fail(ALBEDO_CAPTURE, "the camera sent a frame without a trigger");
        const gint64 begun_us = g_get_monotonic_time();
        awaited_ = true;
        checked(call, arv_camera_software_trigger, camera_.get());
        // Aravis repeats a command after 500 ms without an answer, and the camera may have obeyed both.
        if (g_get_monotonic_time() - begun_us > 450'000)
            call.fail(ALBEDO_CAPTURE, "the trigger had to be sent twice");
    }

    /// A frame that was triggered and abandoned may still be on its way.
    void stop(const Call& call) {
        checked(call, arv_camera_stop_acquisition, camera_.get());
        drop_frames(std::exchange(awaited_, false) ? 300'000 : 0);
    }

    std::uint32_t next_frame(const Call& call, std::uint16_t* pixels) {
        ArvBuffer* buffer = nullptr;
        while (!(buffer = arv_stream_timeout_pop_buffer(stream_.get(), 20'000))) call.check();
        awaited_ = false;
        const auto give_back = [this](ArvBuffer* used) { arv_stream_push_buffer(stream_.get(), used); };
        const std::unique_ptr<ArvBuffer, decltype(give_back)> loan(buffer, give_back);
        if (arv_buffer_get_status(buffer) != ARV_BUFFER_STATUS_SUCCESS) {
            guint64 complete = 0;
            guint64 failed = 0;
            arv_stream_get_statistics(stream_.get(), &complete, &failed, nullptr);
            call.fail(ALBEDO_CAPTURE, "a frame arrived incomplete (" + std::to_string(failed) +
                                          " so far, and " + std::to_string(complete) +
                                          " whole); packets are being lost, so check the cable, the packet "
                                          "size and net.core.rmem_max");
        }
        unpack(call, buffer, pixels);
        // Basic GigE Vision ids go from 65535 to 1.
        const guint64 id = arv_buffer_get_frame_id(buffer);
        counter_ +=
            last_id_ == 0 || (last_id_ == 65535 && id == 1) ? 1 : static_cast<std::uint32_t>(id - last_id_);
        last_id_ = id;
        return counter_;
    }

private:
    bool has(const Call& call, const char* feature) const {
        return checked(call, arv_camera_is_feature_available, camera_.get(), feature) != 0;
    }

    std::string word(const Call& call, const char* feature) const {
        ArvGcNode* node = arv_device_get_feature(arv_camera_get_device(camera_.get()), feature);
        const char* text = checked(call, arv_gc_feature_node_get_value_as_string, ARV_GC_FEATURE_NODE(node));
        return text ? text : "";
    }

    void set_word(const Call& call, const char* feature, const std::string& value) {
        checked(call, arv_camera_set_string, camera_.get(), feature, value.c_str());
        if (word(call, feature) != value)
            call.fail(ALBEDO_DEVICE, std::string(feature) + " does not stay " + value);
    }

    void make_linear(const Call& call) {
        for (const char* feature : {"ExposureAuto", "GainAuto", "BlackLevelAuto"})
            if (has(call, feature)) set_word(call, feature, "Off");
        if (has(call, "ExposureMode")) set_word(call, "ExposureMode", "Timed");
        for (const char* feature : {"GammaEnable", "LUTEnable"}) {
            if (!has(call, feature)) continue;
            checked(call, arv_camera_set_boolean, camera_.get(), feature, FALSE);
            if (checked(call, arv_camera_get_boolean, camera_.get(), feature) != 0)
                call.fail(ALBEDO_DEVICE, std::string(feature) + " does not stay off");
        }
        if (!has(call, "Gamma") || has(call, "GammaEnable")) return;
        checked(call, arv_camera_set_float, camera_.get(), "Gamma", 1.0);
        if (std::abs(checked(call, arv_camera_get_float, camera_.get(), "Gamma") - 1) > 1e-3)
            call.fail(ALBEDO_DEVICE, "Gamma does not stay 1");
    }

    void choose_format(const Call& call, const std::string& wanted) {
        guint count = 0;
        const std::unique_ptr<gint64, void (*)(void*)> codes(
            checked(call, arv_camera_dup_available_pixel_formats, camera_.get(), &count), g_free);
        const auto* found = std::ranges::find_if(pixel_formats, [&](const PixelFormat& format) {
            return (wanted.empty() || wanted == format.name) &&
                   std::ranges::contains(std::span(codes.get(), count), format.code);
        });
        if (found == pixel_formats.end())
            call.fail(ALBEDO_USAGE, "the camera has no monochrome format " + wanted);
        format_ = *found;
        checked(call, arv_camera_set_pixel_format, camera_.get(), format_.code);
    }

    void read_identity(const Call& call) {
        int left = 0;
        int top = 0;
        checked(call, arv_camera_get_region, camera_.get(), &left, &top, &width_, &height_);
        serial_ = word(call, has(call, "DeviceSerialNumber") ? "DeviceSerialNumber" : "DeviceID");
        model_ = word(call, "DeviceVendorName") + ' ' + word(call, "DeviceModelName");
        settings_ = std::string(format_.name) + " from " + std::to_string(left) + ',' + std::to_string(top);
        for (const char* feature : {"Gain", "GainRaw", "BlackLevel", "BlackLevelRaw", "BinningHorizontal",
                                    "BinningVertical", "ReverseX", "ReverseY"})
            if (has(call, feature)) settings_ += std::string(", ") + feature + ' ' + word(call, feature);
    }

    int drop_frames(guint64 wait_us) {
        int count = 0;
        for (; ArvBuffer* buffer = arv_stream_timeout_pop_buffer(stream_.get(), count == 0 ? wait_us : 0);
             ++count)
            arv_stream_push_buffer(stream_.get(), buffer);
        return count;
    }

    void unpack(const Call& call, ArvBuffer* buffer, std::uint16_t* pixels) const {
        int padding = 0;
        std::size_t size = 0;
        arv_buffer_get_image_padding(buffer, &padding, nullptr);
        const auto* bytes = static_cast<const std::uint8_t*>(arv_buffer_get_image_data(buffer, &size));
        // Without padding, a packed row need not start on a byte, so the frame is one long row.
        const std::size_t rows = padding == 0 ? 1 : height_;
        const std::size_t length = static_cast<std::size_t>(width_) * height_ / rows;
        const std::size_t stride = format_.bytes(length) + padding;
        if (arv_buffer_get_image_pixel_format(buffer) != format_.code ||
            arv_buffer_get_image_width(buffer) != width_ || arv_buffer_get_image_height(buffer) != height_ ||
            size + padding < rows * stride)
            call.fail(ALBEDO_CAPTURE, "the frame has another size or format than the camera was set to");
        for (std::size_t row = 0; row < rows; ++row)
            format_.unpack(bytes + row * stride, {pixels + row * length, length});
    }

    std::string trigger_line_;
    Owned<ArvCamera> camera_;
    Owned<ArvStream> stream_;
    PixelFormat format_{};
    int width_ = 0;
    int height_ = 0;
    std::string serial_;
    std::string model_;
    std::string settings_;
    bool awaited_ = false;
    guint64 last_id_ = 0;
    std::uint32_t counter_ = 0;
};

}  // namespace
}  // namespace albedo::genicam

const albedo_driver* albedo_plugin(const albedo_host* host) {
    return albedo::plugin::make_driver<albedo::genicam::Camera>(
        host, "genicam", "GigE Vision and USB3 Vision cameras through Aravis");
}
