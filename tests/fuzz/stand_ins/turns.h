/* Players that share one thread and take turns, each on a stack of its own. So the ranks of a job, or the
 * threads of a GPU's block, run in the same order every time. */
#ifndef PIR_TESTS_FUZZ_STAND_INS_TURNS_H
#define PIR_TESTS_FUZZ_STAND_INS_TURNS_H

#include <stddef.h>

typedef struct game game;

/* It lasts as long as the process. */
game *make_game(int most_players, size_t stack_bytes);
/* Calls `part` for each player, and returns when all have ended. A player may play another game. */
void play(game *g, int players, void (*part)(int player, void *closure), void *closure);
/* Returns once every other player has passed too, or ended. */
void pass_turn(game *g);

#endif
