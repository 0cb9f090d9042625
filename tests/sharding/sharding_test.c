/* Meshes, placements, and the public API in a lone process. */
#include "sharding/sharding.h"

#include "pirogue/distributed.h"
#include "tests/support.h"

static pir_sharding *make(int axis_count, const int64_t *dims, const char *placements) {
    pir_mesh *mesh;
    pir_sharding *sharding;
    ASSERT_OK(pir_mesh_create(axis_count, dims, NULL, &mesh, ERR));
    ASSERT_OK(pir_sharding_create(mesh, placements, &sharding, ERR));
    pir_mesh_free(mesh);
    return sharding;
}

/* As torch.chunk cuts, and again for a second axis of the mesh. */
static const struct {
    const char *placements;
    int64_t length, sizes[4];
} chunks[] = {
    {"S0", 10, {3, 3, 3, 1}}, {"S0", 6, {2, 2, 2, 0}},    {"S0", 5, {2, 2, 1, 0}},
    {"S0", 2, {1, 1, 0, 0}},  {"S0,S0", 5, {2, 1, 1, 1}}, {"S0,S0", 1, {1, 0, 0, 0}},
};

START_TEST(pieces_follow_the_chunk_rule) {
    bool is_nested = strchr(chunks[_i].placements, ',');
    pir_sharding *sharding = make(1 + is_nested, (int64_t[]){is_nested ? 2 : 4, 2}, chunks[_i].placements);
    for (int64_t rank = 0, end = 0, start, size; rank <= 4; rank++, end += size) {
        ASSERT_OK(pir_sharding_locate(sharding, 1, &chunks[_i].length, (int)rank, &start, &size, ERR));
        ck_assert_int_eq(start, rank < 4 ? end : 0);
        ck_assert_int_eq(size, rank < 4 ? chunks[_i].sizes[rank] : 0);
    }
    pir_sharding_free(sharding);
}

static const struct {
    const char *mesh, *placements;
    pir_dtype dtype;
    const char *printed, *error;
} notations[] = {
    {"2x1x2:0,1,2,3", "S1,Psum,R", PIR_F32, "S1,P,R on mesh 2x1x2"},
    {"2:2000000000,5", "Pall", PIR_BOOL, "Pall on mesh 2:2000000000,5"},
    {"2x", "R", PIR_F32, .error = "expected a mesh such as"},
    {"2x0", "R,R", PIR_F32, .error = "axis 1 of the mesh has no ranks"},
    {"99999999999999999999", "R", PIR_F32, .error = "expected a mesh such as"},
    {"256x257", "R,R", PIR_F32, .error = "at most 65536 ranks"},
    {"1x1x1x1x1x1x1x1x1", "R", PIR_F32, .error = "1 to 8 axes, not 9"},
    {"2:1,2,3", "R", PIR_F32, .error = "room for 2 ranks, and lists 3"},
    {"3:4,1,4", "R", PIR_F32, .error = "rank 4 is in the mesh twice"},
    {"2x2", "R", PIR_F32, .error = "one placement for each axis of the mesh"},
    {"2x2", "R,Pmean", PIR_F32, .error = "'Pmean' is no placement"},
    {"2", "S2", PIR_F32, .error = "S2 cuts an axis that the tensor lacks: it has 2"},
    {"2x2", "P,Pmax", PIR_F32, .error = "partial ops cannot be mixed"},
    {"2", "Pmin", PIR_C64, .error = "complex64 has no order"},
    {"2", "Pavg", PIR_BOOL, .error = "bool has no average"},
};

START_TEST(notation_is_read_printed_or_refused) {
    pir_arena arena = {0};
    pir_text text = {0};
    pir_sharding sharding;
    pir_status status = pir_mesh_parse(notations[_i].mesh, &arena, &sharding.mesh, ERR);
    if (status == PIR_OK)
        status = pir_placements_parse(notations[_i].placements, &sharding.mesh, &sharding, ERR);
    if (status == PIR_OK) status = pir_sharding_check(&sharding, &PIR_TYPE(notations[_i].dtype, 3, 4), ERR);
    if (notations[_i].error) {
        ASSERT_FAILS(status, notations[_i].error);
    } else {
        ASSERT_OK(status);
        pir_sharding_describe(&text, &sharding);
        ck_assert_str_eq(pir_text_string(&text), notations[_i].printed);
    }
    pir_text_release(&text);
    pir_arena_free(&arena);
}

START_TEST(a_rank_repeated_far_into_a_large_mesh_is_found) {
    enum { SIZE = 9000 };
    static int ranks[SIZE];
    pir_mesh *mesh;
    for (int i = 0; i < SIZE; i++) ranks[i] = 4096 * (SIZE - i);
    ASSERT_OK(pir_mesh_create(1, (int64_t[]){SIZE}, ranks, &mesh, ERR));
    pir_mesh_free(mesh);
    ranks[SIZE - 1] = ranks[5000];
    ASSERT_FAILS(pir_mesh_create(1, (int64_t[]){SIZE}, ranks, &mesh, ERR),
                 "rank 16384000 is in the mesh twice");
    ranks[0] = -1;
    ASSERT_FAILS(pir_mesh_create(1, (int64_t[]){SIZE}, ranks, &mesh, ERR), "-1 cannot be a rank");
}

START_TEST(a_lone_process_is_a_mesh_of_one) {
    float values[] = {1, 2, 3, 4, 5, 6};
    pir_sharding *one = make(1, (int64_t[]){1}, "S1"), *two = make(1, (int64_t[]){2}, "R");
    pir_tensor *whole;
    pir_dist_tensor *tensor, *refused;
    ASSERT_OK(pir_tensor_wrap(PIR_F32, 2, (int64_t[]){2, 3}, values, &whole, ERR));
    ASSERT_OK(pir_dist_tensor_from_global(NULL, one, whole, &tensor, ERR));
    ck_assert_int_eq(pir_dist_tensor_dims(tensor)[1], 3);
    ck_assert_mem_eq(pir_tensor_data(pir_dist_tensor_to_local(tensor)), values, sizeof values);
    ASSERT_FAILS(pir_dist_tensor_reshard(tensor, two, &refused, ERR), "the mesh is larger than the job");
    ck_assert_ptr_null(refused);
    ASSERT_FAILS(pir_dist_tensor_from_local(NULL, one, NULL, &refused, ERR), "needs a tensor");
    ASSERT_FAILS(pir_dist_tensor_from_global(NULL, NULL, whole, &refused, ERR), "needs a sharding");
    pir_dist_tensor_free(tensor);
    pir_tensor_free(whole);
    pir_sharding_free(one);
    pir_sharding_free(two);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, pieces_follow_the_chunk_rule, 0, PIR_COUNT(chunks));
    tcase_add_loop_test(tests, notation_is_read_printed_or_refused, 0, PIR_COUNT(notations));
    tcase_add_test(tests, a_rank_repeated_far_into_a_large_mesh_is_found);
    tcase_add_test(tests, a_lone_process_is_a_mesh_of_one);
}
