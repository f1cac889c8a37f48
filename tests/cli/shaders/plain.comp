#version 450
layout(binding = 0) buffer Data { float value; };

void main() { value = (value * 3.0) * 5.0; }
