# How binaries link to the C++ runtime, which may be newer than the operating system's.

include(CheckSourceRuns)

# The libraries that a C program must add to link the static library. The compiler driver chooses
# between the shared and static libgcc, so those are excluded.
set(SPVLOWER_CXX_RUNTIME_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM SPVLOWER_CXX_RUNTIME_LIBRARIES ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} "")
list(FILTER SPVLOWER_CXX_RUNTIME_LIBRARIES EXCLUDE REGEX "^gcc")
list(REMOVE_DUPLICATES SPVLOWER_CXX_RUNTIME_LIBRARIES)

if(LINUX AND NOT SPVLOWER_SANITIZE)
  # Linking is not proof: a static PIE crashes at startup if the toolchain adds an RPATH to it.
  if(NOT CMAKE_CROSSCOMPILING)
    block()
      set(CMAKE_REQUIRED_FLAGS -fPIE)
      set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
      check_source_runs(CXX "int main() {}" SPVLOWER_HAVE_STATIC_PIE)
    endblock()
  endif()

  # A libstdc++ built against glibc 2.33 or older references these symbols weakly. A static link
  # leaves them null unless they are requested, and then std::thread throws or calls address 0.
  set(SPVLOWER_STATIC_THREAD_OPTIONS
    __pthread_key_create pthread_cond_broadcast pthread_cond_destroy pthread_cond_signal
    pthread_cond_wait pthread_create pthread_detach pthread_getspecific pthread_join
    pthread_key_create pthread_key_delete pthread_mutex_lock pthread_mutex_unlock pthread_once
    pthread_rwlock_rdlock pthread_rwlock_unlock pthread_rwlock_wrlock pthread_setspecific
    sched_yield)
  list(TRANSFORM SPVLOWER_STATIC_THREAD_OPTIONS PREPEND -Wl,-u,)
endif()

# Links the C++ runtime into `target`, so that it depends on the C library only and loads into a
# process that has any version of libstdc++. A shared object also needs a version script that hides
# the runtime's symbols.
function(spvlower_link_static_runtime target)
  if(SPVLOWER_STATIC_RUNTIME AND NOT SPVLOWER_SANITIZE AND LINUX)
    target_link_options(${target} PRIVATE
      -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--no-undefined)
  endif()
endfunction()

# Makes the executables defined after this call load the compiler's libstdc++. They cannot link it
# statically, because they share C++ objects with system libraries such as Z3.
function(spvlower_add_runtime_to_build_rpath)
  find_library(library stdc++ PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE)
  if(library)
    file(REAL_PATH ${library} library)
    cmake_path(GET library PARENT_PATH directory)
    # A linker flag, because CMake removes implicit link directories from its own RPATH.
    add_link_options(LINKER:-rpath,${directory})
  endif()
endfunction()
