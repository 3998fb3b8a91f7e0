// Shader program 7  94e34296  water

// vertex shader
#version 120
attribute vec2 position; varying vec2 uv; void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }

// fragment shader
#version 120
#define SHADER_NAME water
uniform sampler2D ripples;
varying vec2 uv;
void main() {
    vec2 wave = uv * 9.0 + texture2D(ripples, uv).xy;
    for (int octave = 0; octave < 12; octave++)
        wave += sin(wave.yx * 1.3) / float(octave + 2);
    gl_FragColor = vec4(0.1, 0.4 + 0.1 * sin(wave), 1.0);
}
