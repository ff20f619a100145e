/* ordeal API: prints a line after its first frame, and plays with hitches, changes and forks until its input ends. */
#include "tests/hosts/reliability/actor.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DESCRIPTOR_LIMIT = 64, FRAME_MS = 25, HITCH_MS = 90, LEVEL_FRAMES = 20 };

static uint64_t open_descriptors(void)
{
    uint64_t bits = 0;

    for (int fd = 0; fd < DESCRIPTOR_LIMIT; fd++)
        bits |= (uint64_t)(fcntl(fd, F_GETFD) >= 0) << fd;
    return bits;
}

static void fork_a_child(void)
{
    int status;
    const pid_t child = fork();

    if (!child)
        _exit(0);
    CHECK(waitpid(child, &status, 0) == child && !status);
}

int main(int argc, char **argv)
{
    sigset_t blocked;

    CHECK(argc == 2 && !sigemptyset(&blocked) && !pthread_sigmask(SIG_SETMASK, &blocked, nullptr));
    const struct actor actor = actor_open(argv[1]);
    const uint64_t descriptors = open_descriptors();

    actor.frame();
    puts("playing");
    fflush(stdout);
    for (int frame = 1; !poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, FRAME_MS); frame++) {
        if (frame % LEVEL_FRAMES == 0) {
            actor.change();
            fork_a_child();
            sleep_ms(HITCH_MS);
        }
        actor.frame();
    }
    CHECK(!pthread_sigmask(SIG_BLOCK, nullptr, &blocked) && sigisemptyset(&blocked));
    CHECK((open_descriptors() & descriptors) == descriptors);
    actor.close();
    return 0;
}
