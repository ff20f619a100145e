#include "tests/hosts/vulkan/player.h"

#include "tests/hosts/stage.h"
#include "tests/hosts/vulkan/theatre.h"

#include <GL/glx.h>

/* Made by glslang. */
#include "load.frag.h"
#include "load.vert.h"

int turns = 1;
const char *wait_at = "never";

static struct stage stage;
static Display *x_display;
static Window x_window;
static GLint turns_at;

static struct theatre theatre;
static struct window window;
static VkPipelineLayout layout;
static VkPipelineShaderStageCreateInfo stages[2];
static VkPipeline pipeline;
static VkImageView views[IMAGE_LIMIT];

static void draw_gl(void)
{
    glUniform1i(turns_at, turns);
    glRecti(-1, -1, 1, 1);
    glFlush();
}

static void draw_and_present_gl(void)
{
    glRecti(-1, -1, 0, 0);
    if (!strcmp(wait_at, "before"))
        glFinish();
    if (x_display)
        glXSwapBuffers(x_display, x_window);
    else
        CHECK(eglSwapBuffers(stage.display, stage.surface));
    if (!strcmp(wait_at, "after"))
        glFinish();
}

static void open_glx(void)
{
    x_display = XOpenDisplay(nullptr);
    CHECK(x_display);
    XVisualInfo *visual = glXChooseVisual(x_display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(x_display, DefaultRootWindow(x_display), visual->visual, AllocNone)};
    x_window = XCreateWindow(x_display, DefaultRootWindow(x_display), 0, 0, STAGE_WIDTH, STAGE_HEIGHT, 0, visual->depth,
                             InputOutput, visual->visual, CWColormap, &attributes);
    XMapWindow(x_display, x_window);
    CHECK(glXMakeCurrent(x_display, x_window, glXCreateContext(x_display, visual, nullptr, True)));
}

/* Each is new, so that no cache has it. */
static GLuint create_program(void)
{
    static _Atomic int made;
    char source[256];

    snprintf(source, sizeof source,
             "uniform int turns; void main() { float x = gl_FragCoord.x + %d.0;"
             "for (int i = 0; i < turns; i++) x = sin(x) + gl_FragCoord.y; gl_FragColor = vec4(fract(x)); }",
             made++);
    return glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &(const char *){source});
}

static void build_gl(void)
{
    glDeleteProgram(create_program());
}

static void enter_gl(void)
{
    CHECK(eglBindAPI(EGL_OPENGL_API));
    CHECK(eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, stage_new_context(&stage, stage.context)));
}

static struct player open_gl(bool windowed)
{
    if (windowed)
        open_glx();
    else
        stage = stage_open((struct stage_options){});
    const GLuint program = create_program();
    glUseProgram(program);
    turns_at = glGetUniformLocation(program, "turns");
    CHECK(turns_at >= 0);
    return (struct player){draw_gl, draw_and_present_gl, build_gl, enter_gl, glFinish};
}

static void add_load(struct window *own, VkCommandBuffer commands)
{
    vkCmdBeginRendering(commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = {{0, 0}, own->size},
                                       .layerCount = 1, .colorAttachmentCount = 1,
                                       .pColorAttachments = INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
                                                                 .imageView = views[own->image],
                                                                 .imageLayout = VK_IMAGE_LAYOUT_GENERAL)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof turns, &turns);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
}

static void draw_vulkan(void)
{
    window_draw(&window, false);
}

static void draw_and_present_vulkan(void)
{
    static VkCommandBuffer commands;

    if (!commands) {
        commands = theatre_commands(&theatre, 0);
        VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                               .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)));
        VK(vkEndCommandBuffer(commands));
    }
    VK(vkQueueSubmit(theatre.queues[0], 1,
                     INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                     VK_NULL_HANDLE));
    VK(window_present(&window, theatre.queues[0]));
}

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits kind, const uint32_t *code, size_t size)
{
    VkShaderModule module;

    VK(vkCreateShaderModule(theatre.device,
                            INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code),
                            nullptr, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .module = module,
                 .pName = "main");
}

static VkPipeline create_pipeline(void)
{
    VkPipeline made;
    const VkGraphicsPipelineCreateInfo *info = INFO(
        VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 2, .pStages = stages,
        .layout = layout,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &window.format.format),
        .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               .viewportCount = 1, .pViewports = &(VkViewport){0, 0, STAGE_WIDTH, STAGE_HEIGHT, 0, 1},
                               .scissorCount = 1, .pScissors = &(VkRect2D){{0, 0}, window.size}),
        .pRasterizationState =
            INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                  .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState =
            INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                 .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}));
    VK(vkCreateGraphicsPipelines(theatre.device, VK_NULL_HANDLE, 1, info, nullptr, &made));
    return made;
}

static void build_vulkan(void)
{
    vkDestroyPipeline(theatre.device, create_pipeline(), nullptr);
}

static void enter_vulkan(void)
{
}

static void finish_vulkan(void)
{
    VK(vkDeviceWaitIdle(theatre.device));
}

static struct player open_vulkan(void)
{
    theatre = theatre_open(nullptr);
    window = window_open(&theatre);
    window.mode = VK_PRESENT_MODE_FIFO_KHR;
    window.add_commands = add_load;
    window_renew(&window);
    for (uint32_t i = 0; i < window.image_count; i++)
        VK(vkCreateImageView(theatre.device,
                             INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = window.images[i],
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = window.format.format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
                             nullptr, &views[i]));
    stages[0] = stage_of(VK_SHADER_STAGE_VERTEX_BIT, load_vert, sizeof load_vert);
    stages[1] = stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, load_frag, sizeof load_frag);
    VK(vkCreatePipelineLayout(theatre.device,
                              INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1,
                                   .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, 4}),
                              nullptr, &layout));
    pipeline = create_pipeline();
    return (struct player){draw_vulkan, draw_and_present_vulkan, build_vulkan, enter_vulkan, finish_vulkan};
}

struct player player_open(const char *api)
{
    return strcmp(api, "vulkan") ? open_gl(!strcmp(api, "glx")) : open_vulkan();
}
