/* It plays one of the listed turns by the seed, and if it is GREEDY the next one that shoots. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "style.h"

int main(void) {
    static char line[1 << 16], *turns[4096];
    while (fgets(line, sizeof line, stdin)) {
        unsigned long long seed = strtoull(strchr(strstr(line, "\"seed\""), ':') + 1, NULL, 10);
        char *list = strchr(strstr(line, "\"turns\""), '[');
        size_t count = 0;
        *strchr(list, ']') = 0;
        for (char *turn = strtok(list, "[\", "); turn; turn = strtok(NULL, "[\", "))
            turns[count++] = turn;
        char *chosen = turns[seed % count];
        for (size_t step = 0; GREEDY && step < count && !strchr(chosen, 'x'); step++)
            chosen = turns[(seed + step + 1) % count];
        printf("{\"turn\": \"%s\"}\n", chosen);
        fflush(stdout);
    }
}
