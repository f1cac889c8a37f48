#version 450

layout(binding = 0) buffer Output { uint result; };

void main() { result = 42; }
