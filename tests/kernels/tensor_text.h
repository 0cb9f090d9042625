#include "tests/tensor_text.h"
