#version 450
// One triangle that covers the viewport, which is the panel.

layout(location = 0) flat out int pass;

void main()
{
    gl_Position = vec4(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0, 0.0, 1.0);
    pass = gl_InstanceIndex;
}
