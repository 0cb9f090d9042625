/* Runs a classifier on a .npy file and prints its best class:
 *     classify examples/digits examples/digits/sample.npy
 */
#include <stdio.h>

#include <pirogue/pirogue.h>

static void print_best(const pir_tensor *scores) {
    const float *score = pir_tensor_data(scores);
    size_t best = 0;
    for (size_t i = 1; i < pir_tensor_element_count(scores); i++)
        if (score[i] > score[best]) best = i;
    printf("class %zu, with probability %.3f\n", best, score[best]);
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
                  pir_runner_run(runner, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.text);
    else
        print_best(pir_runner_output(runner, 0));

    pir_runner_free(runner);
    pir_tensor_free(input);
    pir_model_free(model);
    return failed;
}
