#version 450
#extension GL_GOOGLE_include_directive : require
// The panel with the frame-time graph over it, in the swapchain's encoding.

// As in colour.h.
layout(constant_id = 0) const int GAMUT = 0;
layout(constant_id = 1) const int CURVE = 0;
layout(constant_id = 2) const bool FORMAT_ENCODES = false;
const int DISPLAY_P3 = 1, BT2020 = 2;
const int SRGB = 0, LINEAR = 1, SCRGB = 2, PQ = 3, HLG = 4;

// As in sheet.h, which checks them.
const int THIRD = 39, PASS_LIMIT = 32;

layout(binding = 0, std430) readonly buffer Sheet {
    vec4 fg_look[4];
    ivec4 panel;        // x, y, width and height in the window
    ivec2 graph_corner; // its bottom left pixel in the panel
    float white_nits, unused;
    float inks[12];
    float words[PASS_LIMIT][THIRD + 1];
    uint pixels[];
};

layout(location = 0) flat in int pass;
layout(location = 0) out vec4 result;

#define fg_words words[pass]
#define INK_OF(cause) inks[int(cause)]
#include "../hud/graph.glsl"

vec3 from_srgb(vec3 c)
{
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 to_srgb(vec3 light)
{
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

// SMPTE ST 2084.
vec3 to_pq(vec3 nits)
{
    vec3 y = pow(max(nits, 1e-6) / 10000.0, vec3(2610.0 / 16384.0));
    return pow((3424.0 / 4096.0 + 2413.0 / 128.0 * y) / (1.0 + 2392.0 / 128.0 * y), vec3(2523.0 / 32.0));
}

// ITU-R BT.2100, for a display of 1,000 nits.
vec3 to_hlg(vec3 nits)
{
    float luminance = max(dot(nits / 1000.0, vec3(0.2627, 0.6780, 0.0593)), 1e-9);
    vec3 scene = nits / 1000.0 * pow(luminance, -1.0 / 6.0);
    vec3 high = 0.17883277 * log(max(12.0 * scene - 0.28466892, 1e-6)) + 0.55991073;
    return mix(sqrt(3.0 * scene), high, greaterThan(scene, vec3(1.0 / 12.0)));
}

// From an opaque sRGB colour to what the attachment is to be given.
vec3 encode(vec3 colour)
{
    if (GAMUT != 0 || CURVE != SRGB) {
        vec3 light = from_srgb(colour);
        if (GAMUT == DISPLAY_P3)
            light *= mat3(0.822462, 0.177538, 0.0, 0.033194, 0.966806, 0.0, 0.017083, 0.072397, 0.910520);
        if (GAMUT == BT2020)
            light *= mat3(0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011362, 0.016391, 0.088013, 0.895595);

        if (CURVE == SRGB)
            colour = to_srgb(light);
        else if (CURVE == PQ)
            colour = to_pq(light * white_nits);
        else if (CURVE == HLG)
            colour = to_hlg(light * white_nits);
        else
            colour = CURVE == SCRGB ? light * white_nits / 80.0 : light;
    }
    return FORMAT_ENCODES ? from_srgb(colour) : colour;
}

void main()
{
    // Helper invocations run just outside the panel, and their reads are not checked unless the game asked for that.
    ivec2 at = clamp(ivec2(gl_FragCoord.xy) - panel.xy, ivec2(0), panel.zw - 1);
    vec4 colour = unpackUnorm4x8(pixels[at.y * panel.z + at.x]);

    colour = with_graph(colour, vec2(at.x - graph_corner.x, graph_corner.y - at.y));
    if (GAMUT == 0 && CURVE == SRGB && !FORMAT_ENCODES) {
        result = colour;
        return;
    }
    // The attachment blends in its own encoding. These make that agree with sRGB's over a black and a white scene.
    vec3 over_black = encode(colour.rgb);
    vec3 over_white = encode(min(colour.rgb + 1.0 - colour.a, 1.0));
    result = vec4(over_black, 1.0 - (over_white.g - over_black.g) / encode(vec3(1.0)).g);
}
