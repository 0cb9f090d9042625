/* Lines of a program's text, for parse_test_program. Values are named without their %, but for `operands`. */
#ifndef PIR_TESTS_PROGRAM_LINES_H
#define PIR_TESTS_PROGRAM_LINES_H

#define INPUT(name, type) "(%" name ") = 'pd_op.feed' () {name:'" name "',col:0} : () -> tensor<" type ">\n"
#define OUTPUT(name, col) "(%out" #col ") = 'pd_op.fetch' (%" name ") {name:'" name "',col:" #col "}\n"
#define WEIGHT(name, type) \
    "(%" name ") = 'builtin.parameter' () {parameter_name:'" name "'} : () -> tensor<" type ">\n"
#define STORE(name, value) "() = 'builtin.set_parameter' (%" value ") {parameter_name:'" name "'}\n"

#define FULL(name, shape, dtype, value) \
    "(%" name ") = 'pd_op.full' () {shape:[" shape "],dtype:" dtype ",value:" #value "}\n"
#define INTS(name, values) "(%" name ") = 'pd_op.full_int_array' () {dtype:int64,value:[" values "]}\n"

#define OP(result, op, operands) "(%" result ") = 'pd_op." op "' (" operands ") {}\n"
#define LIST(result, operands) "(%" result ") = 'builtin.combine' (" operands ") {}\n"
/* It closes the region too. */
#define YIELD(operands) "() = 'cf.yield' (" operands ") {}\n}\n"

#endif
