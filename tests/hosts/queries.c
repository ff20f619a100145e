/* queries SCENARIO: GL games whose own queries could meet the overlay's timestamps. PROFILE may be core or es. */
#include "tests/hosts/stage.h"

enum { FRAMES = 60 };

static struct stage stage;

static void frame(void)
{
    stage_frame(&stage);
    glFinish();
    CHECK(glGetError() == GL_NO_ERROR);
    sleep_ms(2);
}

static void plain(void)
{
    for (int i = 0; i < FRAMES; i++)
        frame();
}

static void count_samples(GLuint name)
{
    GLuint samples = 0;

    glBeginQuery(GL_SAMPLES_PASSED, name);
    glRecti(-1, -1, 1, 1);
    glEndQuery(GL_SAMPLES_PASSED);
    frame();
    glGetQueryObjectuiv(name, GL_QUERY_RESULT, &samples);
    CHECK(samples == STAGE_WIDTH * STAGE_HEIGHT);
}

static void ungenerated_names(void)
{
    for (GLuint name = 1; name <= FRAMES; name++)
        count_samples(name);
}

static void name_sweep(void)
{
    for (int i = 0; i < FRAMES; i++) {
        for (GLuint name = 1; name < 8000 && i == FRAMES / 3; name++)
            glDeleteQueries(1, &name);
        frame();
    }
}

static void running_timer(void)
{
    GLuint64 elapsed_ns = 0;
    GLuint name;

    glGenQueries(1, &name);
    glBeginQuery(GL_TIME_ELAPSED, name);
    plain();
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryObjectui64v(name, GL_QUERY_RESULT, &elapsed_ns);
    CHECK(glGetError() == GL_NO_ERROR);
}

/* With it bound, the address of a result is taken for an offset into it. */
static void query_buffer(void)
{
    GLint bound = 0;
    GLuint buffer;

    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBufferData(GL_QUERY_BUFFER, 64, nullptr, GL_DYNAMIC_READ);
    plain();
    glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    CHECK((GLuint)bound == buffer);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"plain", plain},
                                                {"ungenerated-names", ungenerated_names},
                                                {"name-sweep", name_sweep},
                                                {"running-timer", running_timer},
                                                {"query-buffer", query_buffer}};
    const char *profile = getenv("PROFILE");
    struct stage_options options = {};

    if (profile)
        options.profile = strcmp(profile, "es") ? CORE : ES;
    stage = stage_open(options);
    stage_await_hud(&stage);
    return play_named(scenarios, COUNT(scenarios), argc, argv);
}
