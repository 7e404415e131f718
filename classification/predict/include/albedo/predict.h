/* The C API of Albedo's prediction runtime. It starts no thread, and allocates only while a model is opened.
 */
#ifndef ALBEDO_PREDICT_H
#define ALBEDO_PREDICT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming) */

/* Immutable, so any number of threads may use it, each with its own scratch memory. */
typedef struct albedo_model albedo_model;

typedef enum albedo_model_status {
    ALBEDO_MODEL_OK,
    ALBEDO_MODEL_UNREADABLE,
    ALBEDO_MODEL_OTHER_FILE,
    ALBEDO_MODEL_DAMAGED,
    ALBEDO_MODEL_TOO_NEW,
    ALBEDO_MODEL_DISAGREES,
    ALBEDO_MODEL_NO_MEMORY,
    ALBEDO_MODEL_WRONG_SIZE
} albedo_model_status;

/* Invalid is 0, so that a result that was never filled in accepts nothing. */
typedef enum albedo_verdict { ALBEDO_INVALID, ALBEDO_UNKNOWN, ALBEDO_KNOWN } albedo_verdict;

/* The input is the spectrum at the points of `axis`, and then the features. It lasts as long as the model. */
typedef struct albedo_model_info {
    size_t input_size;
    size_t scratch_size; /* In doubles. */
    size_t points;
    const double* axis;
    const char* axis_unit; /* "nm", "1/cm" or "index". */
    const char* quantity;  /* "reflectance", "percent", "absorbance", "counts" or "unstated". */
    size_t feature_count;
    const char* const* features;
    size_t class_count; /* 0 for a regression. */
    const char* const* classes;
} albedo_model_info;

typedef struct albedo_prediction {
    albedo_verdict verdict;
    size_t best; /* The nearest class. */
    double confidence;
    const double* probabilities; /* One for each class, in the scratch memory; or NULL. */
    double value;                /* Of a regression. */
} albedo_prediction;

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

/* Both keep a copy of the bytes. After a failure `*model` is NULL. */
albedo_model_status albedo_model_open(const char* path, albedo_model** model);
albedo_model_status albedo_model_open_memory(const void* bytes, size_t size, albedo_model** model);

/* Accepts NULL. */
void albedo_model_close(albedo_model* model);

const albedo_model_info* albedo_model_describe(const albedo_model* model);

/* Sizes are in doubles. With a wrong one, or an input that is not finite, the verdict is invalid. */
albedo_model_status albedo_model_predict(const albedo_model* model, const double* input, size_t input_size,
                                         double* scratch, size_t scratch_size, albedo_prediction* prediction);

/* What happened, and what to do. */
const char* albedo_model_message(albedo_model_status status);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
