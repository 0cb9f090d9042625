/* Runs a classifier on a .npy file and prints the best class of each item of the batch:
 *     classify examples/digits examples/digits/sample.npy
 */
#include <stdio.h>

#include <pirogue/pirogue.h>

static pir_status print_best(const pir_tensor *scores, pir_error *err) {
    if (!scores || pir_tensor_dtype(scores) != PIR_F32 || !pir_tensor_element_count(scores)) {
        *err = (pir_error){"the model is no classifier: its first output must be float32 scores"};
        return PIR_INVALID;
    }
    size_t items = pir_tensor_rank(scores) > 1 ? (size_t)pir_tensor_dims(scores)[0] : 1;
    size_t classes = pir_tensor_element_count(scores) / items;
    const float *score = pir_tensor_data(scores);
    for (size_t item = 0; item < items; item++, score += classes) {
        size_t best = 0;
        for (size_t i = 1; i < classes; i++)
            if (score[i] > score[best]) best = i;
        printf("class %zu, with probability %.3f\n", best, score[best]);
    }
    return PIR_OK;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MODEL INPUT.npy\n", argv[0]);
        return 2;
    }
    pir_error err;
    pir_model *model = NULL;
    pir_runner *runner = NULL;
    pir_tensor *input = NULL;
    bool failed = pir_model_load(argv[1], NULL, &model, &err) ||
                  pir_runner_create(model, NULL, &runner, &err) ||
                  pir_tensor_load_npy(argv[2], &input, &err) ||
                  pir_runner_set_input(runner, pir_model_input_name(model, 0), input, &err) ||
                  pir_runner_run(runner, &err) || print_best(pir_runner_output(runner, 0), &err);
    if (failed) fprintf(stderr, "%s\n", err.text);

    pir_runner_free(runner);
    pir_tensor_free(input);
    pir_model_free(model);
    return failed;
}
