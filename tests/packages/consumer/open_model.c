#include <albedo/predict.h>
#include <stdio.h>

int main(int count, char** arguments) {
    albedo_model* model;
    const albedo_model_status status = albedo_model_open(arguments[count - 1], &model);
    if (status != ALBEDO_MODEL_OK) return fputs(albedo_model_message(status), stderr), 1;
    printf("%zu classes\n", (size_t)albedo_model_describe(model)->class_count);
    albedo_model_close(model);
}
