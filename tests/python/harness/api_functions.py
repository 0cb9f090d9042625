"""Statements for api_calls.txt. Paddle turns their branches, loops and lists into ops."""

import paddle
from paddle import Tensor


def batch(x: Tensor) -> Tensor:
    return x.shape[0]


def assigned(x: Tensor, where: object, value: Tensor | float) -> Tensor:
    out = x.clone()
    out[where] = value
    return out


def branch(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    if x.sum() > 0:
        x, y = x + y, y[:, :1]
    else:
        x = x * y
    return x, y


def branch_on_shape(x: Tensor) -> Tensor:
    return x[1:] if x.shape[0] > 1 and x.max() > 0 else x * 2


def early_return(x: Tensor) -> Tensor:
    if x.mean() > 0:
        return x + 1
    return x.exp()


def nested_branches(x: Tensor, n: Tensor) -> Tensor:
    if n > 2:
        if x.max() > 100 or not n < 4:
            x = x * 3
    elif n == 1:
        x = x - 1
    return x


def halve_until_small(x: Tensor) -> tuple[Tensor, Tensor]:
    steps = paddle.zeros([], "int32")
    while x.abs().max() > 0.1:
        x = x / 2
        steps += 1
    return x, steps


def count_up(x: Tensor, n: Tensor) -> Tensor:
    for step in range(1, n, 2):
        x = x * 0.5 + step
    return x


def break_and_continue(x: Tensor, n: Tensor) -> Tensor:
    for step in range(n):
        if step == 1:
            continue
        if step > 3:
            break
        x = x + step
    return x


def nested_loops(x: Tensor, n: Tensor) -> Tensor:
    for outer in range(n):
        for inner in range(outer):
            x = x * 0.9 + inner
    return x


def over_rows(x: Tensor) -> Tensor:
    total = paddle.zeros([3, 4])
    for index in range(x.shape[0]):
        total = total * 2 + x[index]
    return total


def powers(x: Tensor, n: Tensor) -> list[Tensor]:
    items = []
    for _ in range(n):
        x = x * 1.5
        items.append(x)
    return items


def append_and_stack(x: Tensor, n: Tensor) -> Tensor:
    return paddle.stack(powers(x, n), 1)


def append_and_concat(x: Tensor, n: Tensor) -> Tensor:
    return paddle.concat(powers(x, n), 2)


def append_in_branch(x: Tensor, n: Tensor) -> Tensor:
    items = [x]
    for step in range(n):
        if step % 2 == 0:
            items.append(x + step)
    return paddle.concat(items)


def read_last(x: Tensor, n: Tensor) -> tuple[Tensor, int]:
    items = [x]
    for _ in range(n):
        items.append(items[-1] * 0.5 + items[0])
    return items[-1], len(items)


def append_and_pop(x: Tensor, n: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    items = powers(x, n)
    last, second = items.pop(), items.pop(1)
    return last, second, paddle.concat(items)


def grow(x: Tensor, n: Tensor) -> Tensor:
    for _ in range(n):
        x = paddle.concat([x, x[-1:] * 2])
    return x


def assign_in_loop(x: Tensor, n: Tensor) -> Tensor:
    out = paddle.zeros([5, 4])
    for step in range(n):
        out[step] = x[0, step % 3] + out[0]
    return out


def assign_in_branch(x: Tensor) -> Tensor:
    out = x * 2
    if x.sum() > 0:
        out[:, 0] = 1.0
    else:
        out[:, 1] += x[:, 2]
    return out + 1


def update_in_loop(x: Tensor, n: Tensor) -> tuple[Tensor, Tensor]:
    out, total = x * 2, x * 3
    for step in range(n):
        paddle.assign(out + x, out)
        if step > 2:
            paddle.assign(out * 0.5, out)
            total = total + out
    return out, total


def filled_in_place(x: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    out = x * 2
    before = out + 1
    filled = paddle._C_ops.masked_fill_(out, mask, x.mean())
    return before, filled * 3, out + 2


def greedy_decode(table: Tensor, n: Tensor) -> tuple[Tensor, Tensor]:
    tokens, scores = paddle.zeros([2, 6], "int64"), paddle.zeros([2, 6, 4])
    for step in range(n):
        logits = paddle.nn.functional.embedding(tokens[:, step], table) @ table
        scores[:, step, :] = logits
        tokens[:, step + 1] = logits.argmin(1)
        if (tokens == 9).any(-1).all():
            break
    return tokens, scores
