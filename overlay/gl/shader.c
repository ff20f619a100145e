#include "overlay/gl/shader.h"

#include "collector/text.h"
#include "overlay/hud/graph.h"

static const char vertex_source[] = "uniform vec4 fg_placement[2];\n"
                                    "ATTRIBUTE vec2 corner;\n"
                                    "OUT vec4 place;\n"
                                    "void main() {\n"
                                    "    gl_Position = vec4(fg_placement[0].xy + corner * fg_placement[0].zw, 0.0, 1.0);\n"
                                    "    place = vec4(corner, fg_placement[1].xy + corner * fg_placement[1].zw);\n"
                                    "}\n";

/* overlay/hud/graph.c is the same graph in software. `place.zw` counts pixels from the graph's bottom left one. */
static const char fragment_source[] =
    "uniform sampler2D fg_panel;\n"
    "uniform float fg_frames[FRAMES];\n"
    "uniform vec4 fg_look[4];\n"
    "#define size fg_look[0].xy\n"
    "#define pitch fg_look[0].z\n"
    "#define rise fg_look[0].w\n"
    "#define top_ms fg_look[1].x\n"
    "#define slow_factor fg_look[1].y\n"
    "#define reach fg_look[1].z\n"
    "#define decode fg_look[1].w\n"
    "IN vec4 place;\n"
    "float distance_squared(vec2 from, vec2 to) {\n"
    "    from -= to * clamp(dot(from, to) / dot(to, to), 0.0, 1.0);\n"
    "    return dot(from, from);\n"
    "}\n"
    "void main() {\n"
    "    vec4 colour = TEXTURE(fg_panel, place.xy);\n"
    "    vec2 at = floor(place.zw);\n"
    "    if (at.x >= 0.0 && at.y >= 0.0 && at.x < size.x && at.y < size.y) {\n"
    "        float nearest = clamp(floor(at.x / pitch + 0.5), 1.0, float(FRAMES - 2));\n"
    "        int i = int(nearest);\n"
    "        vec3 level = min(vec3(fg_frames[i - 1], fg_frames[i], fg_frames[i + 1]), top_ms) * rise;\n"
    "        vec2 slope = level.xz - level.y;\n"
    "        vec2 from = at - vec2(nearest * pitch, level.y);\n"
    "        float line = reach - sqrt(min(distance_squared(from, vec2(-pitch, slope.x)),\n"
    "                                      distance_squared(from, vec2(pitch, slope.y))));\n"
    "        float fill = (from.x < 0.0 ? slope.x : slope.y) * abs(from.x) / pitch - from.y;\n"
    "        fill = clamp(fill, 0.0, 1.0) * (0.1 + 0.4 * at.y / size.y);\n"
    "        vec3 ink = mix(fg_look[2].rgb, fg_look[3].rgb, clamp(at.y * slow_factor - 3.0, 0.0, 1.0));\n"
    "        colour = mix(colour, vec4(ink, 1.0), level.x < 0.0 ? 0.0 : min(max(line, fill), 1.0));\n"
    "    }\n"
    "#ifdef GL_ES\n"
    "    vec3 c = colour.rgb;\n"
    "    colour.rgb = mix(c, c * (c * (c * 0.3053 + 0.6822) + 0.0125), decode);\n"
    "#endif\n"
    "    RESULT = colour;\n"
    "}\n";

#define OLD_WORDS "#define ATTRIBUTE attribute\n#define IN varying\n#define OUT varying\n#define TEXTURE texture2D\n"
#define NEW_WORDS "#define ATTRIBUTE in\n#define IN in\n#define OUT out\n#define TEXTURE texture\n"
#define PRECISION                                                                                                      \
    "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision mediump float;\n#endif\n"

static int language_version(struct fg_gl_features features)
{
    if (!(features.bits & FG_GL_DESKTOP))
        return features.version >= 30 ? 300 : 100;
    return features.version >= 30 ? FG_MIN(130 + (features.version - 30) * 10, 150) : 120;
}

static void attach(GLuint program, GLenum stage, struct fg_gl_features features)
{
    const bool modern = features.bits & FG_GL_3;
    const bool es = !(features.bits & FG_GL_DESKTOP);
    const char *result = modern ? "out vec4 result;\n#define RESULT result\n" : "#define RESULT gl_FragColor\n";
    const bool fragment = stage == GL_FRAGMENT_SHADER;
    char prelude[512];

    fg_format(prelude, sizeof prelude, "#version %d%s\n#define FRAMES %d\n%s%s%s", language_version(features),
              es && modern ? " es" : "", FG_GRAPH_FRAMES, modern ? NEW_WORDS : OLD_WORDS,
              es && fragment ? PRECISION : "", fragment ? result : "");
    const GLuint shader = glCreateShader(stage);
    if (!shader)
        return;
    glShaderSource(shader, 2, (const char *[]){prelude, fragment ? fragment_source : vertex_source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it goes with the program */
}

void fg_gl_shader_compile(struct fg_gl_shader *shader, struct fg_gl_features features)
{
    shader->program = glCreateProgram();
    if (!shader->program)
        return;
    attach(shader->program, GL_VERTEX_SHADER, features);
    attach(shader->program, GL_FRAGMENT_SHADER, features);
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
        glGetProgramInfoLog(shader->program, (GLsizei)error_size, NULL, error);
        glDeleteProgram(shader->program);
        shader->program = 0;
        return false;
    }
    shader->frames_at = glGetUniformLocation(shader->program, "fg_frames");
    shader->placement_at = glGetUniformLocation(shader->program, "fg_placement");
    shader->look_at = glGetUniformLocation(shader->program, "fg_look");
    shader->panel_at = glGetUniformLocation(shader->program, "fg_panel");
    return true;
}

static void put_colour(GLfloat out[4], struct fg_pixel colour)
{
    out[0] = (GLfloat)colour.red / 255;
    out[1] = (GLfloat)colour.green / 255;
    out[2] = (GLfloat)colour.blue / 255;
}

void fg_gl_shader_place(const struct fg_gl_shader *shader, const struct fg_picture *picture, struct fg_gl_target target,
                        unsigned mark)
{
    const struct fg_rect panel = picture->panel;
    const struct fg_graph *graph = &picture->graph;
    const GLfloat across = 2 / (GLfloat)target.width;
    const GLfloat down = (target.upside_down ? 2.0F : -2.0F) / (GLfloat)target.height;
    const GLfloat placement[2][4] = {
        {(GLfloat)panel.x * across - 1, (GLfloat)panel.y * down + (target.upside_down ? -1.0F : 1.0F),
         (GLfloat)panel.width * across, (GLfloat)panel.height * down},
        {(GLfloat)-graph->area.x, (GLfloat)(graph->area.y + graph->area.height), (GLfloat)panel.width,
         (GLfloat)-panel.height},
    };
    GLfloat look[4][4] = {
        {(GLfloat)graph->area.width, (GLfloat)graph->area.height, fg_graph_step(graph), fg_graph_rise(graph)},
        {graph->top_ms, 4 / (graph->slow_ms * fg_graph_rise(graph)), graph->line_width / 2 + 0.5F, target.encodes_srgb},
        {[3] = (GLfloat)mark},
    };

    put_colour(look[2], graph->colour);
    put_colour(look[3], graph->slow_colour);
    glUniform4fv(shader->placement_at, 2, placement[0]);
    glUniform4fv(shader->look_at, 4, look[0]);
    glUniform1i(shader->panel_at, target.texture_unit);
}

bool fg_gl_shader_has_mark(GLuint program, unsigned mark)
{
    GLint linked = GL_FALSE;
    GLfloat value[16] = {0};

    if (program && glIsProgram(program))
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    const GLint location = linked ? glGetUniformLocation(program, "fg_look[2]") : -1;
    if (location >= 0)
        glGetUniformfv(program, location, value);
    return location >= 0 && value[3] == (GLfloat)mark;
}
