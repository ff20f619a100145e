/*
 * subject NAME MIB [THREAD]...
 *
 * A process to look at. It takes the name, fills that much memory, starts a sleeping thread of each further name, and
 * prints a line. It sleeps until SIGUSR1, after which its last thread spins.
 */
#include "tests/hosts/check.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static sigset_t wake;

static void *spin_when_woken(void *unused)
{
    CHECK(!sigwait(&wake, &(int){0}));
    while (seconds() > 0)
        continue;
    return unused;
}

static void *rest(void *unused)
{
    while (pause())
        continue;
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    CHECK(argc >= 3 && !sigemptyset(&wake) && !sigaddset(&wake, SIGUSR1) &&
          !pthread_sigmask(SIG_BLOCK, &wake, nullptr));
    CHECK(mmap(nullptr, (strtoul(argv[2], nullptr, 10) << 20) + 1, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) != MAP_FAILED);
    for (int i = 3; i < argc; i++)
        CHECK(!pthread_create(&thread, nullptr, i + 1 < argc ? rest : spin_when_woken, nullptr) &&
              !pthread_setname_np(thread, argv[i]));
    CHECK(!prctl(PR_SET_NAME, argv[1]) && puts("ready") >= 0 && !fflush(stdout));
    (argc > 3 ? rest : spin_when_woken)(nullptr);
}
