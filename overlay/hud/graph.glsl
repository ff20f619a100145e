// The frame-time graph, for every shader language from GLSL ES 1.00 on. graph.c is the same graph in software.
// It needs fg_words and fg_look, which graph.h fills, and THIRD.
// INK_OF(cause) is a cause's colour as the number 0xRRGGBB.

// `at` counts whole pixels from the bottom left corner of the graph.
vec4 with_graph(vec4 colour, vec2 at)
{
    vec2 size = fg_look[0].xy;

    if (at.x >= 0.0 && at.y >= 0.0 && at.x < size.x && at.y < size.y) {
        float frames_per_pixel = fg_look[0].z;
        float rise = fg_look[0].w;
        float fill_factor = fg_look[1].x;
        float slow_factor = fg_look[1].y;
        float reach = fg_look[1].z;

        float frame = (at.x + 0.5) * frames_per_pixel;
        float third = floor(frame * (1.0 / float(THIRD)));
        float digit = third < 0.5 ? 1.0 / 256.0 : third < 1.5 ? 1.0 / 65536.0 : 1.0 / 16777216.0;
        int i = int(frame - third * float(THIRD));
        vec2 bytes = floor(fract(vec2(fg_words[i], fg_words[i + 1]) * digit) * 256.0);
        vec2 causes = floor(max(bytes - 123.5, 0.0) * (1.0 / 12.0));
        vec2 ends = mix(bytes - 1.0, (bytes - 119.0 - 12.0 * causes) * (134.0 / 16.0), min(causes, 1.0)) * rise;
        float climb = ends.y - ends.x;
        float above = at.y - ends.x - climb * fract(frame);
        float slope = climb * frames_per_pixel;
        float beside = abs(above) * inversesqrt(1.0 + slope * slope);
        float beyond = abs(at.y - ends.x - climb * 0.5) - abs(climb * 0.5);
        float fill = clamp(-above, 0.0, 1.0) * (0.1 + at.y * fill_factor);
        float cover = min(max(reach - max(beside, beyond), fill), 1.0) * fg_look[2].a;
        vec3 ink = mix(fg_look[2].rgb, fg_look[3].rgb, clamp(at.y * slow_factor - 3.0, 0.0, 1.0));
        float cause = climb > 0.0 ? causes.y : causes.x;
        if (cause > 0.5)
            ink = floor(fract(INK_OF(cause) * vec3(1.0 / 16777216.0, 1.0 / 65536.0, 1.0 / 256.0)) * 256.0) / 255.0;
        colour = mix(colour, vec4(ink, 1.0), ends.x < 0.0 ? 0.0 : cover);
    }
    return colour;
}
