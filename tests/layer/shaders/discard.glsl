// Each point's fragment records a value unless it is demoted or terminated.
#version 460
#ifdef VERTEX
void main() {
  gl_Position = vec4((gl_VertexIndex + 0.5) / 2 - 1, 0, 0, 1);
  gl_PointSize = 1;
}
#else
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
layout(binding = 0) buffer Output { uint results[]; };

void main() {
  uint index = uint(gl_FragCoord.x);
  if (index == 1) demote;
  if (index == 2) terminateInvocation;
  results[index] = 7;
}
#endif
