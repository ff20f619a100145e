/*
 * state compatibility|core|es [multisample]
 *
 * Swaps in each unusual state, in a new context. All state that can be queried, the pending error and the pixels
 * outside the panel must be unchanged, and the panel must look as it does by default. Prints what became of each case.
 */
#include "tests/hosts/cases.h"

enum { NAME_LIMIT = 2048, INDICES = 4, UNITS = 8, PIXELS = STAGE_WIDTH * STAGE_HEIGHT, CAPTION_ROWS = 19 };

struct stage stage;

/* Found by trying every name, so that the list owes nothing to the overlay's. */
static struct {
    GLenum name;
    bool indexed;
} names[NAME_LIMIT];
static size_t name_count;

struct state {
    GLfloat values[NAME_LIMIT][INDICES][4];
    GLint units[UNITS][2];
    GLint attributes[2][6];
    void *pointer;
};

static uint32_t reference[PIXELS], pixels[PIXELS];
static struct box panel;
static int debug_messages;

static void forget_errors(void)
{
    while (glGetError() != GL_NO_ERROR)
        continue;
}

static void find_names(void)
{
    GLint values[1024];

    for (GLenum name = 0xb00; name < GL_TEXTURE_TILING_EXT; name++) { /* Mesa crashes on some beyond */
        glGetIntegerv(name, values);
        if (glGetError() != GL_NO_ERROR || name == GL_TIMESTAMP || name == GL_DEBUG_LOGGED_MESSAGES)
            continue;
        glGetIntegeri_v(name, INDICES - 1, values);
        names[name_count].name = name;
        names[name_count++].indexed = glGetError() == GL_NO_ERROR;
        CHECK(name_count < NAME_LIMIT);
    }
}

static void capture(struct state *state)
{
    static const GLenum attribute_names[] = {GL_VERTEX_ATTRIB_ARRAY_ENABLED, GL_VERTEX_ATTRIB_ARRAY_SIZE,
                                             GL_VERTEX_ATTRIB_ARRAY_TYPE,    GL_VERTEX_ATTRIB_ARRAY_NORMALIZED,
                                             GL_VERTEX_ATTRIB_ARRAY_STRIDE,  GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING};
    GLint active;

    memset(state, 0, sizeof *state);
    for (size_t i = 0; i < name_count; i++) {
        GLfloat reals[1024] = {};
        glGetFloatv(names[i].name, reals);
        memcpy(state->values[i][0], reals, sizeof state->values[i][0]);
        for (GLuint index = 1; index < INDICES && names[i].indexed; index++) {
            GLint numbers[16] = {};
            glGetIntegeri_v(names[i].name, index, numbers);
            for (int part = 0; part < 4; part++)
                state->values[i][index][part] = (GLfloat)numbers[part];
        }
        if (names[i].name == GL_SCISSOR_TEST)
            state->values[i][2][3] = glIsEnabledi(GL_SCISSOR_TEST, 2);
    }
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &state->units[unit][0]);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->units[unit][1]);
    }
    glActiveTexture((GLenum)active);
    for (GLuint i = 0; i < 2 * COUNT(attribute_names); i++)
        glGetVertexAttribiv(i % 2, attribute_names[i / 2], &state->attributes[i % 2][i / 2]);
    glGetVertexAttribPointerv(0, GL_VERTEX_ATTRIB_ARRAY_POINTER, &state->pointer);
    forget_errors();
}

static void compare(const struct state *before, const struct state *after)
{
    for (size_t i = 0; i < name_count; i++) {
        for (int part = 0; part < INDICES * 4; part++) {
            if (before->values[i][part / 4][part % 4] != after->values[i][part / 4][part % 4]) {
                fprintf(stderr, "state 0x%x changed at index %d\n", names[i].name, part / 4);
                exit(1);
            }
        }
    }
    CHECK(!memcmp(before->units, after->units, sizeof before->units));
    CHECK(!memcmp(before->attributes, after->attributes, sizeof before->attributes));
    CHECK(before->pointer == after->pointer);
}

static void count_message(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar *, const void *)
{
    debug_messages++;
}

/* The scene is drawn and read in the stage's own context, whose state is plain. */
static void swap_in(EGLContext context, uint32_t *out)
{
    stage_use(&stage, stage.context);
    draw_scene();
    glFinish();
    stage_use(&stage, context);
    CHECK(eglSwapBuffers(stage.display, stage.surface));
    glFinish();
    stage_use(&stage, stage.context);
    glReadPixels(0, 0, STAGE_WIDTH, STAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, out);
    stage_use(&stage, context);
}

static uint32_t at(const uint32_t *image, int x, int y)
{
    return image[(STAGE_HEIGHT - 1 - panel.y - y) * STAGE_WIDTH + panel.x + x];
}

/* The captions and the sides never change. A copy is opaque, so it lacks the tenth of the scene that shows through. */
static void compare_panel(bool copied)
{
    const struct box box = find_hud(pixels, STAGE_WIDTH, STAGE_HEIGHT);

    CHECK(!memcmp(&box, &panel, sizeof box));
    for (int y = 0; y < panel.height; y++) {
        for (int x = copied ? 8 : 0; x < panel.width - (copied ? 8 : 0); x++) {
            for (int shift = 0; shift < 32 && (y < CAPTION_ROWS || x < 6); shift += 8) {
                const int difference =
                    (int)(at(pixels, x, y) >> shift & 255) - (int)(at(reference, x, y) >> shift & 255);
                CHECK(abs(difference) <= (copied ? 24 : 1));
            }
        }
    }
}

static const char *try_case(const struct state_case *test)
{
    static struct state before;
    static struct state after;
    EGLContext context = stage_new_context(&stage, EGL_NO_CONTEXT);

    stage_use(&stage, context);
    glDebugMessageCallback(count_message, nullptr);
    forget_errors();
    if (!test->set())
        return "impossible";
    capture(&before);
    glEnable(GL_DEBUG_OUTPUT);
    forget_errors();
    for (int frame = 0; frame < 4; frame++) /* the overlay sets itself up in this state too */
        swap_in(context, pixels);
    CHECK(glGetError() == GL_NO_ERROR && !debug_messages);
    glDisable(GL_DEBUG_OUTPUT);
    forget_errors();

    glLineWidth(-1);
    swap_in(context, pixels);
    CHECK(glGetError() == GL_INVALID_VALUE);
    capture(&after);
    compare(&before, &after);
    if (test->verify)
        test->verify();
    if (test->forbids_draw && !find_hud(pixels, STAGE_WIDTH, STAGE_HEIGHT).width)
        return "skipped";
    compare_panel(test->forbids_draw);
    return test->forbids_draw ? "copied" : "drawn";
}

int main(int argc, char **argv)
{
    struct stage_options options = {};

    CHECK(argc > 1);
    options.profile = !strcmp(argv[1], "es") ? ES : !strcmp(argv[1], "core") ? CORE : COMPATIBILITY;
    options.samples = argc > 2 && !strcmp(argv[2], "multisample") ? 4 : 0;
    stage = stage_open(options);
    printf("version: %s\n", glGetString(GL_VERSION));
    find_names();
    stage_await_hud(&stage);
    sleep_ms(150); /* the picture for this window's size is ready by then */
    swap_in(stage.context, reference);
    panel = find_hud(reference, STAGE_WIDTH, STAGE_HEIGHT);
    CHECK(is_panel(panel));

    for (const struct state_case *test = state_cases; test->name; test++) {
        printf("%s: ", test->name);
        fflush(stdout);
        puts(try_case(test));
        EGLContext context = eglGetCurrentContext();
        stage_use(&stage, stage.context);
        eglDestroyContext(stage.display, context);
    }
    return 0;
}
