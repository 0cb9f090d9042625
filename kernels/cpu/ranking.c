#include "kernels/cpu/ranking.h"

#include <stdbool.h>

static bool precedes(pir_ranked a, pir_ranked b) {
    return a.score > b.score || (a.score == b.score && a.id < b.id);
}

static void sink(pir_ranking ranking, size_t hole, pir_ranked item) {
    for (size_t child; (child = 2 * hole + 1) < ranking.count; hole = child) {
        if (child + 1 < ranking.count && precedes(ranking.at[child + 1], ranking.at[child])) child++;
        if (!precedes(ranking.at[child], item)) break;
        ranking.at[hole] = ranking.at[child];
    }
    ranking.at[hole] = item;
}

pir_ranking pir_ranking_of(pir_ranked *items, size_t count) {
    pir_ranking ranking = {items, count};
    for (size_t i = count / 2; i-- > 0;) sink(ranking, i, items[i]);
    return ranking;
}

pir_ranked pir_ranking_take(pir_ranking *ranking) {
    pir_ranked best = ranking->at[0];
    ranking->count--;
    sink(*ranking, 0, ranking->at[ranking->count]);
    return best;
}
