/* builds: builds shaders in another way in each frame, and prints for each its number and how many it built. */
#include "tests/hosts/stage.h"

#include <dlfcn.h>
#include <pthread.h>

typedef void build_function(GLuint);

static const char *const source = "#version 100\nvoid main() { gl_Position = vec4(0.0); }";
static struct stage stage;
static GLuint shader, program;

static void *find(const char *library, const char *name)
{
    void *function = dlsym(library ? dlopen(library, RTLD_LAZY) : RTLD_DEFAULT, name);

    CHECK(function);
    return function;
}

static int nothing(void)
{
    GLint compiled = GL_FALSE;

    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    CHECK(compiled);
    return 0;
}

static int linked(void)
{
    glCompileShader(shader);
    glLinkProgram(program);
    return 2;
}

static int by_address(void)
{
    static build_function *volatile in_data = glLinkProgram;
    build_function *volatile taken = glCompileShader;

    taken(shader);
    in_data(program);
    return 2;
}

static int looked_up(void)
{
    ((build_function *)find(nullptr, "glCompileShader"))(shader);
    ((build_function *)find("libGL.so.1", "glCompileShader"))(shader);
    ((build_function *)find("libGLESv2.so.2", "glCompileShader"))(shader);
    ((build_function *)eglGetProcAddress("glCompileShader"))(shader);
    return 4;
}

static int old_names(void)
{
    const char text[] = "!!ARBfp1.0\nMOV result.color, 1;\nEND";

    if (stage.options.profile == ES)
        return 0;
    glCompileShaderARB(shader);
    ((build_function *)eglGetProcAddress("glLinkProgramARB"))(program);
    glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, sizeof text - 1, text);
    return 3;
}

static int whole_programs(void)
{
    static char binary[1 << 16];
    const GLuint whole = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source);
    GLenum format = 0;
    GLsizei size = 0;

    CHECK(glIsProgram(whole));
    glGetProgramBinary(whole, sizeof binary, &size, &format, binary);
    CHECK(size);
    glProgramBinary(whole, format, binary, size);
    glDeleteProgram(whole);
    return 2;
}

static int in_plugin(void)
{
    void *plugin = dlopen("libbuilder.so", RTLD_LAZY);

    CHECK(plugin);
    ((build_function *)dlsym(plugin, "compile"))(shader);
    dlclose(plugin);
    return 1;
}

/* It has to come before libGL in its own scope, with or without an overlay. */
static int through_namesake(void)
{
    void (*compile_with)(void *, GLuint) = dlsym(dlopen("libnamesake.so", RTLD_LAZY | RTLD_DEEPBIND), "compile_with");

    CHECK(compile_with);
    compile_with(eglGetProcAddress("glCompileShader"), shader);
    return 1;
}

static void *load(void *unused)
{
    CHECK(eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, stage_new_context(&stage, stage.context)));
    glCompileShader(shader);
    eglReleaseThread();
    return unused;
}

static int on_another_thread(void)
{
    pthread_t loader;

    CHECK(!pthread_create(&loader, nullptr, load, nullptr) && !pthread_join(loader, nullptr));
    return 1;
}

int main(void)
{
    int (*const ways[])(void) = {linked,         nothing,   by_address,       looked_up,        old_names,
                                 whole_programs, in_plugin, through_namesake, on_another_thread};

    stage = stage_open((struct stage_options){.profile = getenv("ES") ? ES : COMPATIBILITY});
    shader = glCreateShader(GL_VERTEX_SHADER);
    program = glCreateProgram();
    glShaderSource(shader, 1, &source, nullptr);
    glAttachShader(program, shader);
    const int first = stage_await_hud(&stage);
    for (size_t i = 0; i < 2 * COUNT(ways); i++) {
        printf("%zu %d\n", (size_t)first + i, ways[i % COUNT(ways)]());
        stage_frame(&stage);
        CHECK(glGetError() == GL_NO_ERROR);
    }
    return 0;
}
