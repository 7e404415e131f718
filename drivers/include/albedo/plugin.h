/* The boundary between Albedo and a driver plug-in. See docs/writing-a-driver.md.
 *
 * Every table begins with its own size, and only ever grows at its end. So a plug-in that was built against
 * an older header keeps loading. ALBEDO_PLUGIN_ABI changes only if that promise has to be broken.
 *
 * Calls for one device never overlap. A function reports a failure with `fail`, and returns. */
#ifndef ALBEDO_PLUGIN_H
#define ALBEDO_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ALBEDO_PLUGIN_ABI 1

enum albedo_error {
    ALBEDO_USAGE = 1,        /* A wrong address, option or channel. */
    ALBEDO_DEVICE = 5,       /* The device refused, or broke its protocol. */
    ALBEDO_DISCONNECTED = 6, /* It cannot be reached. */
    ALBEDO_TIMEOUT = 7,
    ALBEDO_CAPTURE = 9 /* This frame or scan is bad, and another attempt may succeed. */
};

typedef struct albedo_call albedo_call; /* Valid until the function that was given it returns. */
typedef struct albedo_stream albedo_stream;

/* A function that returns int gives 0 if it has failed the call, and the plug-in should then return. */
typedef struct albedo_host {
    size_t size;
    void (*fail)(albedo_call*, int error, const char* message);

    /* Fails the call if it was cancelled or its deadline has passed. A wait must ask every 50 ms. */
    int (*may_go_on)(albedo_call*);

    /* Only during `open`; NULL if the address lacks it. An option that is never asked for is refused. */
    const char* (*option)(albedo_call*, const char* name);

    /* A serial port if `target` is a path, and otherwise TCP. NULL after a failure. */
    albedo_stream* (*connect)(albedo_call*, const char* target, int default_port, int baud);

    /* The first bulk endpoints of interface 0. `target` is a serial number, a port, or empty. */
    albedo_stream* (*connect_usb)(albedo_call*, const char* target, int vendor, int product);
    int (*write)(albedo_call*, albedo_stream*, const void* bytes, size_t count);
    int (*read)(albedo_call*, albedo_stream*, void* bytes, size_t count);

    /* Drops what has come, and whatever more comes before a silence of that length. */
    int (*drain)(albedo_call*, albedo_stream*, int silence_ms);
    void (*disconnect)(albedo_stream*);
} albedo_host;

/* Albedo zeroes the structs that a plug-in fills in, and sets their size. Pointers in them must stay valid
 * until the device is closed. */

typedef struct albedo_description {
    size_t size;
    const char* serial;
    const char* model;
    const char* firmware;
    const char*
        settings; /* All that changes the signal. A calibration holds only while this stays the same. */
    int has_trigger_line;
} albedo_description;

typedef struct albedo_sensor {
    size_t size;
    int width;
    int height;
    int saturation; /* Counts from here up are clipped. */
    int64_t min_exposure_us;
    int64_t max_exposure_us;
} albedo_sensor;

typedef struct albedo_camera {
    size_t size;
    void (*describe)(albedo_call*, void* device, albedo_sensor*);
    int64_t (*set_exposure)(albedo_call*, void* device, int64_t exposure_us); /* Returns what was applied. */

    /* From now on each trigger gives one frame. Nothing taken before this call may be delivered after it. */
    void (*start)(albedo_call*, void* device, int on_line);
    void (*trigger)(albedo_call*, void* device);
    void (*stop)(albedo_call*, void* device);

    /* Fills every pixel, or fails. Returns the camera's own count of frames. */
    uint32_t (*next_frame)(albedo_call*, void* device, uint16_t* pixels);
} albedo_camera;

typedef struct albedo_channel {
    size_t size;
    int number;
    double wavelength_nm;
    double level_percent;
    double rating_amps;
} albedo_channel;

typedef struct albedo_pulse_limits {
    size_t size;
    int64_t shortest_us;
    int64_t longest_us;
    int64_t delay_us;
    double max_duty;
} albedo_pulse_limits;

typedef struct albedo_light {
    size_t size;
    void (*limits)(albedo_call*, void* device, const albedo_channel*, albedo_pulse_limits*);

    /* Makes this channel, and no other, light with the next exposure. Returns the pulse, as read back. */
    int64_t (*select)(albedo_call*, void* device, const albedo_channel*, int64_t pulse_us);
    void (*off)(albedo_call*, void* device);
} albedo_light;

enum albedo_output { ALBEDO_INTERFEROGRAM, ALBEDO_SINGLE_BEAM, ALBEDO_ABSORBANCE };

typedef struct albedo_optics {
    size_t size;
    int output;
    size_t points;     /* Of an interferogram, or the most that a spectrum has. */
    double full_scale; /* Values of this size are clipped; 0 if that cannot be seen. */
    int64_t scan_us;

    int axis_in_nm;         /* Spectra: otherwise in wavenumbers. */
    int has_dark_offset;    /* Spectra: they are not 0 without light, so a dark reference is needed. */
    int64_t integration_us; /* Spectra: 0 if it cannot be set. */

    double path_step_cm; /* Interferograms, as are the rest. */
    double lowest_per_cm;
    double highest_per_cm;
    int sides;
    int directions;
} albedo_optics;

typedef struct albedo_scan {
    size_t size;
    int first;      /* In: the sample may have changed just before this scan. */
    double* values; /* Albedo's, with room for `points`; as is `axis`, which rises. */
    double* axis;
    size_t count;
    int direction;
} albedo_scan;

typedef struct albedo_spectrometer {
    size_t size;
    void (*describe)(albedo_call*, void* device, albedo_optics*);
    void (*read)(albedo_call*, void* device, albedo_scan*);

    /* These may be NULL. The first returns what was applied, and the second is for ALBEDO_ABSORBANCE. */
    int64_t (*set_integration)(albedo_call*, void* device, int64_t integration_us);
    void (*take_background)(albedo_call*, void* device, size_t scans);
} albedo_spectrometer;

typedef struct albedo_driver {
    size_t size;
    int abi;
    const char* name; /* The scheme of its addresses, in lower case. */
    const char* summary;
    void* (*open)(albedo_call*, const char* target);
    void (*close)(void* device);
    void (*describe)(albedo_call*, void* device, albedo_description*);

    /* One of these. */
    const albedo_camera* camera;
    const albedo_light* light;
    const albedo_spectrometer* spectrometer;

    double (*temperature_celsius)(albedo_call*, void* device); /* May be NULL. */
} albedo_driver;

/* The one function that a plug-in exports. `host` stays valid. */
__attribute__((visibility("default"))) const albedo_driver* albedo_plugin(const albedo_host* host);

#ifdef __cplusplus
}
#endif
#endif
