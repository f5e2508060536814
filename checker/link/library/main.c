/* The start of an executable. It is in C because threads and signals are set up through structures
   that only the system's headers describe. The linker defines ENTRY, FILE_NAME, VARIANTS and QUIET
   ahead of this text. */

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

extern void entry(void) __asm__(ENTRY);

extern const size_t rt_stack_bytes;
extern void rt_run(void (*entry)(void), const char *file, const char *variants, bool quiet);
extern void rt_on_fault(int signal);

static void *run(void *unused) {
    /* When the stack is full, the handler needs another. */
    static char room[128 << 10];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    struct sigaction action = {.sa_handler = rt_on_fault, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    rt_run(entry, FILE_NAME, VARIANTS, QUIET);
    return unused;
}

int main(void) {
    /* No frame that fits in the stack can step over a guard of the same size. */
    pthread_attr_t sizes;
    pthread_attr_init(&sizes);
    pthread_attr_setstacksize(&sizes, rt_stack_bytes);
    pthread_attr_setguardsize(&sizes, rt_stack_bytes);

    pthread_t thread;
    int error = pthread_create(&thread, &sizes, run, NULL);
    if (error != 0) {
        fprintf(stderr, "%s: there is no room for a stack: %s\n", FILE_NAME, strerror(error));
        return 3;
    }
    return pthread_join(thread, NULL);
}
