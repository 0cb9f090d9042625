#include "dialect/json.h"
#include "dialect/print.h"
#include "tests/programs.h"
#include "tests/support.h"

/* In these, ' stands for ". */
#define FILE_OF(version, ops)                                  \
    "{'program':{'regions':[{'blocks':[{'args':[],'ops':[" ops \
    "]}]}]},'base_code':{'magic':'pir','version':" #version "}}"
#define TYPE "{'#':'0.t_dtensor','D':[{'#':'0.t_f32'},[-1,3],'NCHW',[],0]}"
#define ATTR(name, tag, rest) "{'N':'" name "','AT':{'#':'" tag "'," rest "}}"
#define FEED                                                                  \
    "{'#':'1.feed','I':[],'A':[" ATTR("name", "0.a_str", "'D':'x'") "," ATTR( \
        "col", "0.a_i32", "'D':0") "],'O':[{'%':1,'TT':" TYPE "}]},"
#define OP(name, operand, attrs) \
    "{'#':'" name "','I':[{'%':" #operand "}],'A':[" attrs "],'O':[{'%':2,'TT':" TYPE "}]}"
#define SPREAD_FEED(mesh, mapping, more)                                                                     \
    "{'#':'1.feed','I':[],'A':[" ATTR("name", "0.a_str", "'D':'x'") "," ATTR(                                \
        "col", "0.a_i32", "'D':0") "],'O':[{'%':1,'TT':{'#':'4.t_dist_dtensor','D':[{'#':'0.t_dtensor','D':" \
                                   "[{'#':'0.t_f32'},[5]]},"                                                 \
                                   "{'#':'4.a_tensor_dist','D':[{'#':'4.a_process_mesh','D':" mesh           \
                                   "}," mapping "," more "]},[2]]}}]}"
#define MESH "[[2,2],[0,1,2,3],['x','y']]"

static const struct {
    const char *json, *part; /* of the program's text */
    const char *error;
} rows[] = {
    {FILE_OF(1, FEED OP("1.leaky_relu", 1, ATTR("negative_slope", "0.a_f32", "'D':0.10000000149011612"))),
     "{negative_slope:0.1}"},
    {FILE_OF(4, FEED OP("1.leaky_relu", 1, ATTR("negative_slope", "0.a_f64", "'D':0.1"))),
     "{negative_slope:0.1}"},
    {FILE_OF(0, FEED OP("1.leaky_relu", 1, ATTR("negative_slope", "0.a_f32", "'VD':'-INF'"))),
     "{negative_slope:-inf}"},
    {FILE_OF(2, FEED OP("1.softmax_", 1, ATTR("axis", "0.a_i64", "'D':1"))),
     "\"pd_op.softmax\" (%0) {axis:1}"},
    {FILE_OF(3, FEED OP("3.gap", 1, ATTR("size", "0.a_i32", "'D':2"))),
     "\"custom_op.gap\" (%0) {size:(int)2}"},
    {FILE_OF(4, FEED OP("1.relu", 1, ATTR("ceiling", "0.a_f32", "'D':6"))),
     .error = "op 1 (pd_op.relu): its attribute ceiling is unknown to this release"},
    {FILE_OF(4, FEED OP("1.var", 1, "")), .error = "op 1 (pd_op.var): the attribute axis is missing"},
    {FILE_OF(4, FEED OP("1.var", 0, "")), .error = "op 1 (pd_op.var): operand 0 must be a tensor"},
    {FILE_OF(4, SPREAD_FEED(MESH, "[1]", "[[0,2]]")), "[Partial(reduce_type=MIN), Shard(dim=0)]"},
    {FILE_OF(1, SPREAD_FEED(MESH, "[1]", "[],'S0,S0'")), "[Shard(dim=0), Shard(dim=0)]"},
    {FILE_OF(1, SPREAD_FEED(MESH, "[1]", "[],'S0,S99'")), .error = "the placements disagree"},
    {FILE_OF(4, SPREAD_FEED(MESH, "[1]", "[[0,7]]")), .error = "there is no reduction 7"},
    {FILE_OF(4, SPREAD_FEED(MESH, "[1,0]", "[]")), .error = "one item for each of the tensor's 1 axes"},
    {FILE_OF(4, SPREAD_FEED("[[2,2]]", "[1]", "[]")), .error = "lacks its mesh"},
    {FILE_OF(5, ""), .error = "PIR JSON version 5, newer than the 4 that this release reads"},
    {FILE_OF(1, FEED OP("1.relu", 7, "")),
     .error = "op 1 (pd_op.relu): value 7 is used before it is defined"},
    {FILE_OF(1, FEED OP("1.relu", 0, "")), .error = "op 1 (pd_op.relu): x is missing"},
    {FILE_OF(1, FEED OP("9.relu", 1, "")), .error = "\"9.relu\" has no known dialect"},
    {FILE_OF(1, FEED OP("1.softmax", 1, ATTR("axis", "0.a_i64", "'D':4294967296"))),
     .error = "4294967296 does not fit the type int"},
    {"{'base_code':{'magic':'pir','version':1}}", .error = "it has no program.regions[0].blocks[0].ops"},
    {"{'base_code':{'magic':'pi", .error = "the file is truncated"},
    {"{'name':'a config'}", .error = "it is JSON, but not a Paddle program"},
};

static pir_status read_as_text(const char *json, pir_text *text) {
    pir_program *program;
    int version;
    ASSERT_OK(pir_program_create(pir_builtin_registry(), &program, ERR));
    pir_status status = pir_json_read(json, strlen(json), program, &version, ERR);
    if (status == PIR_OK) pir_print_program(text, program);
    pir_program_free(program);
    return status;
}

START_TEST(files_give_their_program_or_message) {
    pir_arena arena = {0};
    pir_text text = {0};
    pir_status status = read_as_text(with_double_quotes(&arena, rows[_i].json), &text);
    if (rows[_i].error) {
        ASSERT_FAILS(status, rows[_i].error);
    } else {
        ASSERT_OK(status);
        ASSERT_CONTAINS(pir_text_string(&text), rows[_i].part);
    }
    pir_text_release(&text);
    pir_arena_free(&arena);
}
END_TEST

START_TEST(what_is_written_reads_back) {
    pir_program *program;
    pir_text json = {0}, text = {0};
    ASSERT_OK(parse_test_program("(%x) = 'pd_op.feed' () {name:'a\\042\\012é',col:0} : () -> tensor<-1xi64>\n"
                                 "(%big) = 'pd_op.full_int_array' () {dtype:int64,value:[9007199254740993]}\n"
                                 "(%go) = 'pd_op.less_than' (%big, %big) {}\n"
                                 "(%y) = 'pd_op.while' (%go, %x) {} { ^%a: tensor<-1xi64>\n"
                                 "  (%l) = 'builtin.combine' (%a, %a) {}\n (%b) = 'pd_op.add_n' (%l) {}\n"
                                 "  () = 'cf.yield' (%go, %b) {} }",
                                 &program, ERR));
    ASSERT_OK(pir_json_write(program, &json, ERR));
    ASSERT_OK(read_as_text(pir_text_string(&json), &text));
    ASSERT_CONTAINS(pir_text_string(&text), "name:\"a\\\"\\012é\"");
    ASSERT_CONTAINS(pir_text_string(&text), "value:[9007199254740993]");
    ASSERT_CONTAINS(pir_text_string(&text), "\"builtin.combine\" (%arg_0, %arg_0)");
    pir_text_release(&json);
    pir_text_release(&text);
    pir_program_free(program);
}
END_TEST

START_TEST(ops_that_paddle_lacks_are_all_listed) {
    pir_program *program;
    pir_text json = {0};
    ASSERT_OK(parse_test_program("() = 'pirogue.a' () {}\n () = 'mine.b' () {}\n () = 'mine.b' () {}",
                                 &program, ERR));
    ASSERT_FAILS(pir_json_write(program, &json, ERR),
                 "Paddle 3 has no form for these ops: mine.b (2), pirogue.a (1)");
    ck_assert_uint_eq(json.length, 0);
    pir_program_free(program);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, files_give_their_program_or_message, 0, (int)PIR_COUNT(rows));
    tcase_add_test(tests, what_is_written_reads_back);
    tcase_add_test(tests, ops_that_paddle_lacks_are_all_listed);
}
