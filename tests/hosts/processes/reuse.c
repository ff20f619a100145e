/*
 * reuse [COMMAND]...
 *
 * The first process of a pid namespace. It starts a process "first" with pid 500, and the command. When the file
 * `replace` appears, a process "second" takes over that pid. It ends with the command, or at once if there is none.
 */
#include "tests/hosts/check.h"

#include <linux/sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const pid_t shared_id = 500;

static void start(const char *name)
{
    struct clone_args arguments = {.exit_signal = SIGCHLD, .set_tid = (uintptr_t)&shared_id, .set_tid_size = 1};
    const long id = syscall(SYS_clone3, &arguments, sizeof arguments);

    CHECK(id >= 0);
    if (id)
        return;
    prctl(PR_SET_NAME, name);
    while (pause())
        continue;
}

int main(int argc, char **argv)
{
    CHECK(getpid() == 1);
    const pid_t command = argc > 1 ? fork() : -1;
    if (!command)
        CHECK(!execvp(argv[1], argv + 1));
    start("first");
    while (command > 0 && !waitpid(command, nullptr, WNOHANG)) {
        sleep_ms(20);
        if (unlink("replace"))
            continue;
        CHECK(!kill(shared_id, SIGKILL) && waitpid(shared_id, nullptr, 0) == shared_id);
        start("second");
    }
}
