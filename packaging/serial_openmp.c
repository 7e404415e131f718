// Takes the place of GCC's OpenMP runtime, which is under the GPL, for the bundled XGBoost. Albedo runs
// XGBoost on one thread in any case, so every team here is the calling thread, and it gets the whole of each
// loop at once.
#include <pthread.h>
#include <stdbool.h>

typedef unsigned long long Count;

static pthread_mutex_t atomic = PTHREAD_MUTEX_INITIALIZER;

void GOMP_atomic_start(void) {
    pthread_mutex_lock(&atomic);
}
void GOMP_atomic_end(void) {
    pthread_mutex_unlock(&atomic);
}

void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
    body(data);
}
bool GOMP_single_start(void) {
    return true;
}
void GOMP_barrier(void) {}
void GOMP_loop_end_nowait(void) {}

#define SCHEDULE(name)                                                                                    \
    bool GOMP_loop_##name##_start(long start, long end, long step, long chunk, long* first, long* last) { \
        *first = start;                                                                                   \
        *last = end;                                                                                      \
        return step > 0 ? start < end : start > end;                                                      \
    }                                                                                                     \
    bool GOMP_loop_ull_##name##_start(bool up, Count start, Count end, Count step, Count chunk,           \
                                      Count* first, Count* last) {                                        \
        *first = start;                                                                                   \
        *last = end;                                                                                      \
        return up ? start < end : start > end;                                                            \
    }                                                                                                     \
    bool GOMP_loop_##name##_next(long* first, long* last) {                                               \
        return false;                                                                                     \
    }                                                                                                     \
    bool GOMP_loop_ull_##name##_next(Count* first, Count* last) {                                         \
        return false;                                                                                     \
    }

SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)

int omp_get_max_threads(void) {
    return 1;
}
int omp_get_num_procs(void) {
    return 1;
}
int omp_get_num_threads(void) {
    return 1;
}
int omp_get_thread_limit(void) {
    return 1;
}
int omp_get_thread_num(void) {
    return 0;
}
