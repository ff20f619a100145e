/* nvml_game SCENARIO: plays until there is a file `enough`, or uses NVML itself, or exits while the overlay does. */
#include "tests/hosts/gpu/nvml.h"
#include "tests/hosts/stage.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define NVML(name) ((typeof(&(name)))dlsym(dlopen("libnvidia-ml.so.1", RTLD_NOW), #name))

static struct stage stage;

static int calls(const char *name)
{
    FILE *file = fopen("nvml.calls", "re");
    char line[128];
    int count = 0;

    while (file && fgets(line, sizeof line, file))
        count += strstr(line, name) != nullptr;
    if (file)
        fclose(file);
    return count;
}

static void play_until(const char *name, int count)
{
    for (const double deadline = seconds() + 30; calls(name) < count; sleep_ms(10)) {
        CHECK(seconds() < deadline);
        stage_frame(&stage);
    }
}

/* Until the overlay has read the GPU, and has had a sample's time to log that. It reads twice as it opens NVML. */
static void play_on(void)
{
    play_until("GetUtilizationRates 0000:01", calls("GetUtilizationRates 0000:01") + 3);
    stage_frame(&stage);
}

static void check_nvml(void)
{
    unsigned count = 0;
    CHECK(!NVML(nvmlDeviceGetCount_v2)(&count) && count == 2);
}

static void opens_first(void)
{
    CHECK(!NVML(nvmlInit_v2)());
    play_on();
    check_nvml();
    CHECK(!NVML(nvmlShutdown)());
    play_on();
}

static void closes_twice(void)
{
    play_on();
    CHECK(!NVML(nvmlInit_v2)());
    check_nvml();
    for (int tries = 0; !NVML(nvmlShutdown)(); tries++)
        CHECK(tries < 9);
    play_until("nvmlInit_v2", calls("nvmlInit_v2") + 1);
    play_on();
}

static void exits_in_a_call(void)
{
    int status;

    play_until("blocking", 1);
    const pid_t child = fork();
    if (!child)
        _exit(!NVML(nvmlInit_v2));
    CHECK(waitpid(child, &status, 0) == child && !status);
    exit(7);
}

static void ends_with_its_last_thread(void)
{
    play_on();
    eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(stage.display); /* ends the driver's threads */
    pthread_exit(nullptr);
}

static void until_told(void)
{
    for (const double deadline = seconds() + 60; access("enough", F_OK); sleep_ms(10)) {
        CHECK(seconds() < deadline);
        stage_frame(&stage);
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"until-told", until_told},
                                                {"last-thread", ends_with_its_last_thread},
                                                {"opens-first", opens_first},
                                                {"closes-twice", closes_twice},
                                                {"exits-in-a-call", exits_in_a_call}};

    stage = stage_open((struct stage_options){});
    return play_named(scenarios, COUNT(scenarios), argc, argv);
}
