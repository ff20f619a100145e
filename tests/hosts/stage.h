/* A surface and a context to play on, and a look at the pixels. The scene is one flat colour. */
#pragma once

#include "tests/hosts/panel.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

/* Red, green, blue and alpha from the low byte up, as glReadPixels gives them. */
#define SCENE_PIXEL 0xff996633U

enum profile { COMPATIBILITY, CORE, ES };

struct stage_options {
    enum profile profile;
    int samples, width, height; /* 0 for the default */
    bool srgb;
};

struct stage {
    struct stage_options options;
    EGLDisplay display;
    EGLConfig config;
    EGLSurface surface; /* a pbuffer, whose pixels stay readable after a swap */
    EGLContext context;
};

struct stage stage_open(struct stage_options options);

/* Another context for the stage; `share` may be EGL_NO_CONTEXT. */
EGLContext stage_new_context(const struct stage *stage, EGLContext share);
void stage_use(const struct stage *stage, EGLContext context);

void draw_scene(void);
void stage_frame(const struct stage *stage);

/* Plays frames until the HUD shows, and returns how many that took. */
int stage_await_hud(const struct stage *stage);

/* Of the current context's read buffer. */
struct box read_hud(int width, int height);
