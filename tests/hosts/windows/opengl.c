/* A Windows program for Wine: draws with OpenGL for as many frames as its argument says. */
#include <stdlib.h>
#include <windows.h>

#include <GL/gl.h>

int main(int argc, char **argv)
{
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                          .cColorBits = 24};
    HWND window = CreateWindowA("STATIC", "", WS_POPUP | WS_VISIBLE, 0, 0, 640, 480, NULL, NULL, NULL, NULL);
    HDC canvas = GetDC(window);
    MSG message;

    if (argc < 2 || !SetPixelFormat(canvas, ChoosePixelFormat(canvas, &format), &format) ||
        !wglMakeCurrent(canvas, wglCreateContext(canvas)))
        return 1;
    for (long frames = strtol(argv[1], NULL, 10); frames > 0; frames--) {
        while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE))
            DispatchMessageA(&message);
        glClearColor(0.2F, 0.4F, 0.6F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glRotatef(1, 0, 0, 1);
        glRectf(-0.3F, -0.3F, 0.3F, 0.3F);
        SwapBuffers(canvas);
        Sleep(10);
    }
    return 0;
}
