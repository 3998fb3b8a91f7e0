<?xml version="1.0" encoding="UTF-8"?>
<!-- GL calls that are newer than the oldest gl.xml that fips builds with. -->
<registry><commands>
  <command><proto>void <name>glDrawMeshTasksEXT</name></proto>
    <param>GLuint <name>num_groups_x</name></param>
    <param>GLuint <name>num_groups_y</name></param>
    <param>GLuint <name>num_groups_z</name></param>
  </command>
  <command><proto>void <name>glDrawMeshTasksIndirectEXT</name></proto>
    <param>GLintptr <name>indirect</name></param>
  </command>
  <command><proto>void <name>glMultiDrawMeshTasksIndirectEXT</name></proto>
    <param>GLintptr <name>indirect</name></param>
    <param>GLsizei <name>drawcount</name></param>
    <param>GLsizei <name>stride</name></param>
  </command>
  <command><proto>void <name>glMultiDrawMeshTasksIndirectCountEXT</name></proto>
    <param>GLintptr <name>indirect</name></param>
    <param>GLintptr <name>drawcount</name></param>
    <param>GLsizei <name>maxdrawcount</name></param>
    <param>GLsizei <name>stride</name></param>
  </command>
</commands></registry>
