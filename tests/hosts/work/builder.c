/* A plug-in that is linked to GL, and is opened in the middle of play. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

void compile(GLuint shader);

void compile(GLuint shader)
{
    glCompileShader(shader);
}
