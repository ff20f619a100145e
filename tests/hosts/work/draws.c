/*
 * draws SCENARIO: OpenGL frames of known work. PROFILE may be core.
 *
 * Frame N has 1 + N % 5 units of work, or 3 with STEADY. A unit is a triangle over 64 x 32 pixels,
 * 8 compute invocations and a glFinish. Once the HUD shows, it prints the number of the next frame, where the
 * scenario starts.
 */
#include "tests/hosts/stage.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

enum { FRAMES = 40, UNIT_FRAGMENTS = 64 * 32 };

static struct stage stage;
static GLuint drawing, computing;
static int frames, steady_units;
static unsigned *mock_units;

static GLuint build(const GLenum *stages, const char *const *sources, int count)
{
    const GLuint program = glCreateProgram();

    for (int i = 0; i < count; i++) {
        const GLuint shader = glCreateShader(stages[i]);
        glShaderSource(shader, 1, &sources[i], nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void prepare_context(void)
{
    GLuint array;

    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glScissor(320, 16, 64, 32);
}

static int units(void)
{
    return steady_units ? steady_units : 1 + frames % 5;
}

static void work(void)
{
    draw_scene();
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < units(); i++) {
        glUseProgram(drawing);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(computing);
        glDispatchCompute(1, 1, 1);
        glFinish();
    }
    glDisable(GL_SCISSOR_TEST);
    if (mock_units)
        *mock_units += (unsigned)units();
}

static void swap(void)
{
    CHECK(eglSwapBuffers(stage.display, stage.surface));
    frames++;
    sleep_ms(2);
}

static void frame(void)
{
    work();
    swap();
    CHECK(glGetError() == GL_NO_ERROR);
}

static void plain(void)
{
    for (int i = 0; i < FRAMES; i++)
        frame();
}

static GLint current_query(GLenum target)
{
    GLint names[3] = {-1, -1, -1};

    glGetQueryiv(target, GL_CURRENT_QUERY, &names[0]);
    glGetQueryIndexediv(target, 0, GL_CURRENT_QUERY, &names[1]);
    ((PFNGLGETQUERYIVPROC)eglGetProcAddress("glGetQueryivARB"))(target, GL_CURRENT_QUERY, &names[2]);
    CHECK(names[0] == names[1] && names[0] == names[2]);
    return names[0];
}

static GLuint result_of(GLuint name)
{
    GLuint result = 0;

    glGetQueryObjectuiv(name, GL_QUERY_RESULT, &result);
    return result;
}

static void begin_indexed(GLenum target, GLuint name)
{
    glBeginQueryIndexed(target, 0, name);
}

static void frame_with_query(PFNGLBEGINQUERYPROC begin, GLenum target, GLuint name)
{
    const GLuint expected = (GLuint)units() * UNIT_FRAGMENTS;

    begin(target, name);
    CHECK(current_query(target) == (GLint)name);
    work();
    glEndQuery(target);
    swap();
    CHECK(result_of(name) == expected && glGetError() == GL_NO_ERROR);
}

/* Every even frame counts its own fragments. */
static void own_queries(void)
{
    const PFNGLBEGINQUERYPROC ways[] = {glBeginQuery, begin_indexed,
                                        dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glBeginQueryARB"),
                                        (PFNGLBEGINQUERYPROC)eglGetProcAddress("glBeginQuery")};
    GLuint name;

    glGenQueries(1, &name);
    for (int i = 0; i < FRAMES; i++) {
        CHECK(!current_query(GL_FRAGMENT_SHADER_INVOCATIONS) && !current_query(GL_VERTICES_SUBMITTED));
        if (frames % 2)
            frame();
        else
            frame_with_query(ways[i / 2 % 4], GL_FRAGMENT_SHADER_INVOCATIONS, name);
    }
}

/* The first ten frames and the next are within the game's query, and in the one after it ends one that it lacks. */
static void long_query(void)
{
    GLuint expected = 0;
    GLuint name;

    glGenQueries(1, &name);
    glBeginQuery(GL_VERTICES_SUBMITTED, name);
    for (int i = 0; i < 10; i++, frame())
        expected += 3 * (GLuint)units();
    glEndQuery(GL_VERTICES_SUBMITTED);
    frame();
    CHECK(result_of(name) == expected);
    glEndQuery(GL_VERTICES_SUBMITTED);
    CHECK(glGetError() == GL_INVALID_OPERATION);
    plain();
}

static void picked_names(void)
{
    GLuint name = 1;

    while (name < 8000 && !glIsQuery(name)) /* the worst that it could pick */
        name++;
    frame_with_query(glBeginQuery, GL_SAMPLES_PASSED, name);
    const GLuint result = result_of(name);
    plain();
    CHECK(result_of(name) == result);
}

static void name_sweep(void)
{
    for (GLuint name = 1; name < 8000; name++)
        glDeleteQueries(1, &name);
    plain();
}

static void query_in_list(void)
{
    GLuint name;

    glGenQueries(1, &name);
    glNewList(1, GL_COMPILE);
    glBeginQuery(GL_VERTICES_SUBMITTED, name);
    glEndList();
    for (int i = 0; i < FRAMES; i++) {
        glCallList(1);
        work();
        glEndQuery(GL_VERTICES_SUBMITTED);
        CHECK(result_of(name) == 3 * (GLuint)units());
        swap();
        CHECK(glGetError() == GL_NO_ERROR);
    }
}

/* Nothing can be done at the first swap, so the second frame's span has the work of both. */
static void swap_in_list(void)
{
    work();
    glNewList(1, GL_COMPILE);
    swap();
    glEndList();
    plain();
}

static void query_buffer(void)
{
    GLuint buffer;

    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBufferData(GL_QUERY_BUFFER, 64, nullptr, GL_DYNAMIC_READ);
    plain();
}

static void two_contexts(void)
{
    EGLContext contexts[] = {stage.context, stage_new_context(&stage, stage.context)};

    stage_use(&stage, contexts[1]);
    prepare_context();
    for (int i = 0; i < FRAMES; i++, frame())
        stage_use(&stage, contexts[i % 2]);
}

/* The second window has one unit in each frame. */
static void two_windows(void)
{
    EGLSurface second =
        eglCreatePbufferSurface(stage.display, stage.config, (EGLint[]){EGL_WIDTH, 400, EGL_HEIGHT, 100, EGL_NONE});

    for (int i = 0; i < FRAMES; i++, frame()) {
        CHECK(eglMakeCurrent(stage.display, second, second, stage.context));
        steady_units = 1;
        work();
        steady_units = 0;
        CHECK(eglSwapBuffers(stage.display, second));
        stage_use(&stage, stage.context);
    }
}

static void new_contexts(void)
{
    for (int i = 0; i < 4; i++) {
        EGLContext old = stage.context;
        stage_use(&stage, stage.context = stage_new_context(&stage, old));
        CHECK(eglDestroyContext(stage.display, old));
        prepare_context();
        for (int rest = 0; rest < (i < 3 ? 2 : FRAMES); rest++)
            frame();
    }
}

/* It can still be drawn with, though EGL refuses its swaps. */
static void destroyed_while_current(void)
{
    EGLContext next = stage_new_context(&stage, stage.context);
    GLuint name;

    CHECK(eglDestroyContext(stage.display, stage.context));
    glGenQueries(1, &name);
    for (int i = 0; i < 2; i++) {
        glBeginQuery(GL_VERTICES_SUBMITTED, name);
        work();
        glEndQuery(GL_VERTICES_SUBMITTED);
        CHECK(result_of(name) == 3 * (GLuint)units() && glGetError() == GL_NO_ERROR);
        CHECK(!eglSwapBuffers(stage.display, stage.surface));
    }
    stage_use(&stage, next);
    prepare_context();
    plain();
}

static void *play_on(void *unused)
{
    CHECK(eglBindAPI(EGL_OPENGL_API));
    stage_use(&stage, stage.context);
    own_queries();
    return unused;
}

static void moved_to_a_thread(void)
{
    pthread_t thread;

    CHECK(eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    CHECK(!pthread_create(&thread, nullptr, play_on, nullptr) && !pthread_join(thread, nullptr));
}

static void hear(GLenum, GLenum type, GLuint, GLenum, GLsizei, const char *text, const void *)
{
    CHECK(type != GL_DEBUG_TYPE_ERROR || strstr(text, "glEnable"));
}

/* Never ends, and keeps leaving an error pending over two swaps. */
static void steady(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(hear, nullptr);
    for (;; frame()) {
        glEnable(GL_TRIANGLES);
        for (int i = 0; i < 2; i++, swap())
            work();
        CHECK(glGetError() == GL_INVALID_ENUM);
    }
}

/* Never ends. Each second has 10,000 page faults and 0.25 s of CPU time. With PIXELS, frames go to stdout. */
static void paced(void)
{
    static uint32_t pixels[STAGE_HEIGHT][STAGE_WIDTH];
    char *page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const double start = seconds();
    const clock_t start_cpu = clock();

    CHECK(page != MAP_FAILED);
    for (long faults = 0;; sleep_ms(20)) {
        frame();
        if (getenv("PIXELS") && frames % 8 == 0) {
            glReadPixels(0, 0, STAGE_WIDTH, STAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
            CHECK(fwrite(pixels, sizeof pixels, 1, stdout) && !fflush(stdout));
        }
        const double passed = seconds() - start;
        for (; (double)faults < 10000 * passed; faults++) {
            *(volatile char *)page = 1;
            madvise(page, 1, MADV_DONTNEED);
        }
        while ((double)(clock() - start_cpu) < 0.25 * CLOCKS_PER_SEC * passed)
            continue;
    }
}

static void own_monitor(void)
{
    GLuint monitor = 0;

    ((PFNGLGENPERFMONITORSAMDPROC)eglGetProcAddress("glGenPerfMonitorsAMD"))(1, &monitor);
    ((PFNGLBEGINPERFMONITORAMDPROC)eglGetProcAddress("glBeginPerfMonitorAMD"))(monitor);
    plain();
    ((PFNGLENDPERFMONITORAMDPROC)eglGetProcAddress("glEndPerfMonitorAMD"))(monitor);
    steady();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"plain", plain},
        {"own-queries", own_queries},
        {"long-query", long_query},
        {"picked-names", picked_names},
        {"name-sweep", name_sweep},
        {"query-in-list", query_in_list},
        {"swap-in-list", swap_in_list},
        {"query-buffer", query_buffer},
        {"two-contexts", two_contexts},
        {"two-windows", two_windows},
        {"new-contexts", new_contexts},
        {"destroyed-while-current", destroyed_while_current},
        {"moved-to-a-thread", moved_to_a_thread},
        {"steady", steady},
        {"paced", paced},
        {"own-monitor", own_monitor},
    };
    static const char *const sources[] = {
        "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        "#version 330\nout vec4 colour; void main() { colour = vec4(0.2, 0.4, 0.6, 1); }",
        "#version 430\nlayout(local_size_x = 8) in; void main() {}"};

    stage = stage_open((struct stage_options){.profile = getenv("PROFILE") ? CORE : COMPATIBILITY});
    steady_units = getenv("STEADY") ? 3 : 0;
    mock_units = dlsym(RTLD_DEFAULT, "mock_units");
    drawing = build((GLenum[]){GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}, sources, 2);
    computing = build((GLenum[]){GL_COMPUTE_SHADER}, sources + 2, 1);
    prepare_context();
    const double deadline = seconds() + 20;
    do {
        frame();
        CHECK(seconds() < deadline);
    } while (!getenv("BARE") && !is_panel(read_hud(STAGE_WIDTH, STAGE_HEIGHT)));
    printf("%d\n", frames);
    return play_named(scenarios, COUNT(scenarios), argc, argv);
}
