/* surfaces SCENARIO: contexts, surfaces and object names, as games use and misuse them. */
#include "tests/hosts/stage.h"

#include <pthread.h>

static struct stage open_default(void)
{
    return stage_open((struct stage_options){});
}

static bool shows_hud(void)
{
    return is_panel(read_hud(STAGE_WIDTH, STAGE_HEIGHT));
}

static void no_context(void)
{
    const struct stage stage = open_default();

    for (int round = 0; round < 2; round++) {
        CHECK(eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
        CHECK(!eglSwapBuffers(stage.display, stage.surface) && eglGetError() == EGL_BAD_SURFACE);
        CHECK(!eglSwapBuffers(EGL_NO_DISPLAY, EGL_NO_SURFACE) && eglGetError() == EGL_BAD_DISPLAY);
        stage_use(&stage, stage.context);
        printf("%d\n", stage_await_hud(&stage));
    }
}

static void released_thread(void)
{
    const struct stage stage = stage_open((struct stage_options){.profile = CORE});

    stage_await_hud(&stage);
    CHECK(eglReleaseThread());
    for (int frame = 0; frame < 3; frame++)
        CHECK(!eglSwapBuffers(stage.display, stage.surface));
    stage_use(&stage, stage.context);
    stage_await_hud(&stage);
    CHECK(glGetError() == GL_NO_ERROR);
}

static void other_surface_current(void)
{
    struct stage first = open_default();
    stage_await_hud(&first);
    const struct stage second = open_default();

    stage_use(&second, first.context);
    draw_scene();
    CHECK(!eglSwapBuffers(first.display, first.surface));
    CHECK(!read_hud(STAGE_WIDTH, STAGE_HEIGHT).width);
}

static void play_without_error(const struct stage *stage)
{
    for (int frame = 0; frame < 100; frame++, sleep_ms(3))
        stage_frame(stage);
    CHECK(glGetError() == GL_NO_ERROR);
}

static void es1(void)
{
    const struct stage stage = stage_open((struct stage_options){.profile = ES});

    stage_use(&stage, eglCreateContext(stage.display, stage.config, EGL_NO_CONTEXT, nullptr));
    CHECK(strstr((const char *)glGetString(GL_VERSION), "ES-CM"));
    play_without_error(&stage);
}

static void es2(void)
{
    const struct stage stage = stage_open((struct stage_options){.profile = ES});
    play_without_error(&stage);
}

/* Old games pick their own names, and go on doing so after the first frame. */
static void ungenerated_names(void)
{
    const struct stage stage = open_default();
    uint32_t texel;

    stage_await_hud(&stage);
    for (GLuint name = 1; name <= 2000; name++) {
        CHECK(!glIsTexture(name) && !glIsBuffer(name));
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferData(GL_ARRAY_BUFFER, sizeof name, &name, GL_STATIC_DRAW);
    }
    for (int frame = 0; frame < 70; frame++, sleep_ms(10)) {
        stage_frame(&stage);
        CHECK(shows_hud());
    }
    for (GLuint name = 1; name <= 2000; name++) {
        glBindTexture(GL_TEXTURE_2D, name);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
        CHECK(texel == name);
    }
}

/* Deletes names that are not its own, which is legal, and then makes a texture, perhaps under one of them. */
static void name_sweep(void)
{
    static uint32_t texels[256 * 256];
    const struct stage stage = stage_open((struct stage_options){.profile = CORE});
    GLuint texture;

    stage_await_hud(&stage);
    for (GLuint name = 1; name < 100; name++) {
        glDeleteTextures(1, &name);
        glDeleteBuffers(1, &name);
        if (getenv("SWEEP_ARRAYS"))
            glDeleteVertexArrays(1, &name);
    }
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    for (int frame = 0; frame < 70; frame++, sleep_ms(10))
        stage_frame(&stage);
    stage_await_hud(&stage);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    CHECK(glGetError() == GL_NO_ERROR);
    for (size_t i = 0; i < COUNT(texels); i++)
        CHECK(!texels[i]);
}

static void buffer_deleted_elsewhere(void)
{
    const struct stage stage = stage_open((struct stage_options){.profile = CORE});
    GLuint buffer;
    GLint bound;

    stage_await_hud(&stage);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    stage_use(&stage, stage_new_context(&stage, stage.context));
    glDeleteBuffers(1, &buffer);
    stage_use(&stage, stage.context);
    for (int frame = 0; frame < 70; frame++, sleep_ms(10))
        stage_frame(&stage);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &bound);
    CHECK(glGetError() == GL_NO_ERROR && bound == (GLint)buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    stage_await_hud(&stage);
}

static void display_list(void)
{
    const struct stage stage = open_default();

    stage_await_hud(&stage);
    draw_scene();
    glNewList(1, GL_COMPILE);
    CHECK(eglSwapBuffers(stage.display, stage.surface));
    glEndList();
    glCallList(1);
    CHECK(glGetError() == GL_NO_ERROR && !read_hud(STAGE_WIDTH, STAGE_HEIGHT).width);
}

static void *swap_own_surface(void *profile)
{
    const struct stage stage = stage_open((struct stage_options){.profile = *(const enum profile *)profile});
    int frames = stage_await_hud(&stage);

    for (int i = 0; i < 300; i++, frames++) {
        stage_frame(&stage);
        CHECK(shows_hud() && glGetError() == GL_NO_ERROR);
    }
    printf("%d\n", frames);
    return nullptr;
}

static void three_threads(void)
{
    enum profile profiles[] = {COMPATIBILITY, CORE, ES};
    pthread_t threads[COUNT(profiles)];

    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(!pthread_create(&threads[i], nullptr, swap_own_surface, &profiles[i]));
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], nullptr);
}

static int count_programs(void)
{
    int count = 0;

    for (GLuint name = 1; name < 1000; name++)
        count += glIsProgram(name);
    return count;
}

/* A new context often gets the handle of the last one; with sharing, what we leave in it would pile up. */
static void context_churn(void)
{
    const struct stage stage = stage_open((struct stage_options){.profile = CORE});

    stage_await_hud(&stage);
    for (int round = 0; round < 40; round++) {
        EGLContext context = stage_new_context(&stage, round % 2 ? stage.context : EGL_NO_CONTEXT);
        stage_use(&stage, context);
        stage_await_hud(&stage);
        CHECK(glGetError() == GL_NO_ERROR);
        stage_use(&stage, stage.context);
        CHECK(eglDestroyContext(stage.display, context));
        stage_frame(&stage);
        CHECK(shows_hud());
    }
    CHECK(count_programs() <= 2);
}

static void many_contexts(void)
{
    const struct stage stage = open_default();
    EGLContext contexts[9];

    stage_await_hud(&stage);
    for (size_t turn = 0; turn < 12 * COUNT(contexts); turn++) {
        if (turn < COUNT(contexts))
            contexts[turn] = stage_new_context(&stage, EGL_NO_CONTEXT);
        stage_use(&stage, contexts[turn % COUNT(contexts)]);
        stage_frame(&stage);
        CHECK(count_programs() <= 2);
    }
}

static void display_churn(void)
{
    for (int round = 0; round < 20; round++) {
        const struct stage stage = open_default();
        stage_await_hud(&stage);
        CHECK(glGetError() == GL_NO_ERROR);
        eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        CHECK(eglTerminate(stage.display));
    }
}

static void surface_churn(void)
{
    struct stage stage = open_default();

    for (int round = 0; round < 200; round++) {
        stage_frame(&stage);
        stage_frame(&stage);
        eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        CHECK(eglDestroySurface(stage.display, stage.surface));
        stage.surface =
            eglCreatePbufferSurface(stage.display, stage.config, (EGLint[]){EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE});
        stage_use(&stage, stage.context);
    }
}

/* Prints the panel's width in windows of several sizes. */
static void sizes(void)
{
    static const int heights[] = {300, 720, 1080, 2160};

    for (size_t i = 0; i < COUNT(heights); i++) {
        const struct stage stage =
            stage_open((struct stage_options){.width = heights[i] * 16 / 9, .height = heights[i]});
        stage_await_hud(&stage);
        sleep_ms(200);
        stage_frame(&stage);
        printf("%d\n", read_hud(stage.options.width, stage.options.height).width);
    }
    const struct stage tiny = stage_open((struct stage_options){.width = 1, .height = 1});
    for (int frame = 0; frame < 20; frame++, sleep_ms(5))
        stage_frame(&tiny);
    CHECK(glGetError() == GL_NO_ERROR);
}

/* Once up, the HUD is on every frame, and frames of uneven length move its graph each time. */
static void every_frame(void)
{
    static uint32_t pixels[2][STAGE_WIDTH * STAGE_HEIGHT];
    const struct stage stage = stage_open((struct stage_options){.profile = ES});

    stage_await_hud(&stage);
    for (int frame = 0; frame < 150; frame++) {
        sleep_ms(2 + frame * 7 % 5);
        stage_frame(&stage);
        glReadPixels(0, 0, STAGE_WIDTH, STAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels[frame % 2]);
        CHECK(is_panel(find_hud(pixels[frame % 2], STAGE_WIDTH, STAGE_HEIGHT)));
        CHECK(memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0);
    }
}

/* The same frames drawn by the shader and by the copy, over black so that blending makes no difference. */
static void copy_equals_draw(void)
{
    static uint32_t pixels[2][STAGE_WIDTH * STAGE_HEIGHT];
    const struct stage stage = open_default();
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap = (void *)eglGetProcAddress("eglSwapBuffersWithDamageKHR");
    int worst = 255;
    GLuint query;

    stage_await_hud(&stage);
    for (int frame = 0; frame < 130; frame++, sleep_ms(frame % 40 ? 2 + frame % 3 : 12))
        stage_frame(&stage);
    glGenQueries(1, &query);
    glClearColor(0, 0, 0, 1);
    for (int attempt = 0; attempt < 3 && worst > 2; attempt++) { /* a new picture may come between the two */
        for (int copied = 0; copied < 2; copied++) {
            glClear(GL_COLOR_BUFFER_BIT);
            if (copied)
                glBeginQuery(GL_SAMPLES_PASSED, query);
            CHECK(!swap(EGL_NO_DISPLAY, stage.surface, nullptr, 0)); /* draws, but is no frame, so the graph stands */
            if (copied)
                glEndQuery(GL_SAMPLES_PASSED);
            glReadPixels(0, 0, STAGE_WIDTH, STAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels[copied]);
        }
        const struct box box = find_hud(pixels[1], STAGE_WIDTH, STAGE_HEIGHT);
        CHECK(is_panel(box));
        worst = 0;
        for (int y = STAGE_HEIGHT - box.y - box.height + 8; y < STAGE_HEIGHT - box.y - 8; y++) {
            for (int byte = y * STAGE_WIDTH * 4; byte < (y + 1) * STAGE_WIDTH * 4; byte++) {
                const int difference = abs(((uint8_t *)pixels[0])[byte] - ((uint8_t *)pixels[1])[byte]);
                worst = difference > worst ? difference : worst;
            }
        }
    }
    CHECK(worst <= 2);
}

/* Prints the colour of the graph's line, the greenest there is, in a window that encodes sRGB. */
static void srgb(void)
{
    static uint8_t pixels[STAGE_WIDTH * STAGE_HEIGHT][4];
    const char *profile = getenv("PROFILE");
    const struct stage stage =
        stage_open((struct stage_options){.profile = profile && *profile == 'e' ? ES : CORE, .srgb = true});
    const uint8_t *greenest = pixels[0];

    glEnable(GL_FRAMEBUFFER_SRGB);
    stage_await_hud(&stage);
    for (int frame = 0; frame < 130; frame++, sleep_ms(2 + frame % 2))
        stage_frame(&stage);
    glReadPixels(0, 0, STAGE_WIDTH, STAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < COUNT(pixels); i++)
        if (pixels[i][1] - pixels[i][0] > greenest[1] - greenest[0])
            greenest = pixels[i];
    printf("%02x%02x%02x\n", greenest[0], greenest[1], greenest[2]);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"no-context", no_context},
        {"other-surface-current", other_surface_current},
        {"es1", es1},
        {"released-thread", released_thread},
        {"es2", es2},
        {"ungenerated-names", ungenerated_names},
        {"display-list", display_list},
        {"three-threads", three_threads},
        {"context-churn", context_churn},
        {"display-churn", display_churn},
        {"surface-churn", surface_churn},
        {"sizes", sizes},
        {"name-sweep", name_sweep},
        {"buffer-deleted-elsewhere", buffer_deleted_elsewhere},
        {"many-contexts", many_contexts},
        {"srgb", srgb},
        {"every-frame", every_frame},
        {"copy-equals-draw", copy_equals_draw},
    };
    return play_named(scenarios, COUNT(scenarios), argc, argv);
}
