#include "overlay/gl/shader.h"

#include "collector/text.h"
#include "overlay/hud/graph.h"

#include <math.h>

/* The panel's corners lie outside the graph, so the signs of their graph coordinates tell which is which. */
static const char vertex_source[] = "ATTRIBUTE vec4 corner;\n"
                                    "OUT vec4 place;\n"
                                    "void main() {\n"
                                    "    gl_Position = vec4(corner.xy, 0.0, 1.0);\n"
                                    "    place = vec4(step(0.0, corner.z), step(corner.w, 0.0), corner.zw);\n"
                                    "}\n";

/* Naming __TIME__ keeps ccache, which does not follow #embed, from reusing an old object. */
static const char graph_source[] = {
#embed "../hud/graph.glsl" suffix(, 0)
};

/* Drivers upload every uniform again for every draw, so there are as few as can be. */
static const char fragment_inputs[] = "uniform sampler2D fg_panel;\n"
                                      "uniform vec4 fg_look[4];\n"
                                      "#if !PLAIN\n"
                                      "uniform float fg_words[THIRD + 1];\n";

/* `place.zw` counts pixels from the graph's bottom left corner. */
static const char fragment_main[] =
    "#endif\n"
    "IN vec4 place;\n"
    "void main() {\n"
    "    vec4 colour = TEXTURE(fg_panel, place.xy);\n"
    "#if !PLAIN\n"
    "    colour = with_graph(colour, floor(place.zw));\n"
    "#endif\n"
    "#if defined(GL_ES) || PLAIN\n"
    "    vec3 c = colour.rgb;\n"
    "    colour.rgb = mix(c, c * (c * (c * 0.3053 + 0.6822) + 0.0125), step(0.0, fg_look[1].w));\n"
    "#endif\n"
    "    RESULT = colour;\n"
    "}\n";

#define OLD_WORDS "#define ATTRIBUTE attribute\n#define IN varying\n#define OUT varying\n#define TEXTURE texture2D\n"
#define NEW_WORDS "#define ATTRIBUTE in\n#define IN in\n#define OUT out\n#define TEXTURE texture\n"
#define PRECISION                                                                                                      \
    "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#elif PLAIN\nprecision mediump float;\n#else\n#error " \
    "the graph needs highp\n#endif\n"

static int language_version(struct fg_gl_features features)
{
    if (!(features.bits & FG_GL_DESKTOP))
        return features.version >= 30 ? 300 : 100;
    return features.version >= 30 ? FG_MIN(130 + (features.version - 30) * 10, 150) : 120;
}

/* As constants, since uniforms would be uploaded for every draw. */
static void define_inks(char *out, size_t size)
{
    fg_format(out, size, "#define INK_OF(c) (");
    for (int cause = FG_CAUSE_UNKNOWN; cause < FG_CAUSE_COUNT; cause++)
        fg_format(out + strlen(out), size - strlen(out), "c < %d.5 ? %u.0 : ", cause, fg_cause_words[cause].colour);
    fg_format(out + strlen(out), size - strlen(out), "0.0)\n");
}

static void attach(GLuint program, GLenum stage, struct fg_gl_features features, bool plain)
{
    const bool modern = features.bits & FG_GL_3;
    const bool es = !(features.bits & FG_GL_DESKTOP);
    const char *result = modern ? "out vec4 result;\n#define RESULT result\n" : "#define RESULT gl_FragColor\n";
    const bool fragment = stage == GL_FRAGMENT_SHADER;
    char prelude[512];
    char inks[512];

    define_inks(inks, sizeof inks);
    fg_format(prelude, sizeof prelude, "#version %d%s\n#define PLAIN %d\n#define THIRD %d\n%s%s%s",
              language_version(features), es && modern ? " es" : "", plain, FG_GRAPH_THIRD,
              modern ? NEW_WORDS : OLD_WORDS, es && fragment ? PRECISION : "", fragment ? result : "");
    const GLuint shader = glCreateShader(stage);
    if (!shader)
        return;
    if (fragment)
        glShaderSource(shader, 5, (const char *[]){prelude, inks, fragment_inputs, graph_source, fragment_main},
                       nullptr);
    else
        glShaderSource(shader, 2, (const char *[]){prelude, vertex_source}, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it goes with the program */
}

void fg_gl_shader_compile(struct fg_gl_shader *shader, struct fg_gl_features features)
{
    shader->program = glCreateProgram();
    if (!shader->program)
        return;
    attach(shader->program, GL_VERTEX_SHADER, features, shader->plain);
    attach(shader->program, GL_FRAGMENT_SHADER, features, shader->plain);
}

void fg_gl_shader_link(const struct fg_gl_shader *shader)
{
    if (!shader->program)
        return;
    glBindAttribLocation(shader->program, 0, "corner");
    glLinkProgram(shader->program);
}

bool fg_gl_shader_locate(struct fg_gl_shader *shader, char *error, size_t error_size)
{
    GLint linked = GL_FALSE;

    error[0] = 0;
    if (!shader->program)
        return false;
    glGetProgramiv(shader->program, GL_LINK_STATUS, &linked);
    if (!linked) {
        glGetProgramInfoLog(shader->program, (GLsizei)error_size, nullptr, error);
        glDeleteProgram(shader->program);
        shader->program = 0;
        return false;
    }
    shader->words_at = glGetUniformLocation(shader->program, "fg_words");
    shader->look_at = glGetUniformLocation(shader->program, "fg_look");
    shader->panel_at = glGetUniformLocation(shader->program, "fg_panel");
    return true;
}

void fg_gl_shader_set_look(const struct fg_gl_shader *shader, const struct fg_graph *graph, struct fg_gl_target target,
                           unsigned mark)
{
    GLfloat look[FG_GRAPH_LOOK_ROWS][4];

    fg_graph_look(graph, look);
    look[1][3] = target.encodes_srgb ? (GLfloat)mark : -(GLfloat)mark;
    glUniform4fv(shader->look_at, FG_GRAPH_LOOK_ROWS, (const GLfloat *)look);
    glUniform1i(shader->panel_at, target.texture_unit);
}

struct fg_gl_corners fg_gl_shader_corners(const struct fg_picture *picture, struct fg_gl_target target)
{
    const struct fg_rect panel = picture->panel;
    const struct fg_rect graph = picture->graph.area;
    struct fg_gl_corners corners;

    for (int i = 0; i < 4; i++) {
        const int x = i % 2 * panel.width;
        const int y = i / 2 * panel.height;
        const GLfloat up = 1 - 2 * (GLfloat)(panel.y + y) / (GLfloat)target.height;
        corners.values[i][0] = 2 * (GLfloat)(panel.x + x) / (GLfloat)target.width - 1;
        corners.values[i][1] = target.upside_down ? -up : up;
        corners.values[i][2] = (GLfloat)(x - graph.x);
        corners.values[i][3] = (GLfloat)(graph.y + graph.height - y);
    }
    return corners;
}

bool fg_gl_shader_has_mark(GLuint program, unsigned mark)
{
    GLint linked = GL_FALSE;
    GLfloat value[16] = {};

    if (program && glIsProgram(program))
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    const GLint location = linked ? glGetUniformLocation(program, "fg_look[1]") : -1;
    if (location >= 0)
        glGetUniformfv(program, location, value);
    return location >= 0 && fabsf(value[3]) == (GLfloat)mark;
}
