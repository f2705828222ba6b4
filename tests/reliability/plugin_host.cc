// plugin_host PLUGIN: a program that does not link tfcpp. It opens the plugin twice, and says what that changes.
#include <dlfcn.h>

#include <filesystem>
#include <iostream>

#ifdef WITH_ANOTHER_PROTOBUF
/// Stands for the program's own release of protobuf, which would take the calls of ours.
extern "C" void add_descriptors() asm("_ZN6google8protobuf8internal14AddDescriptorsEPKNS1_15DescriptorTableE");
void add_descriptors() { std::abort(); }

int main(int argc, char** argv) {
  void* plugin = argc == 2 ? dlmopen(LM_ID_NEWLM, argv[1], RTLD_NOW) : nullptr;
  return plugin != nullptr && reinterpret_cast<float (*)()>(dlsym(plugin, "compute"))() == 257 ? 0 : 1;
}
#else
int main(int argc, char** argv) {
  for (int round = 0; argc == 2 && round < 2; ++round) {
    void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (plugin == nullptr) return 1;
    if (round == 0) {
      std::cout << "threads " << std::distance(std::filesystem::directory_iterator("/proc/self/task"), {})
                << ", libtensorflow " << (dlopen("libtensorflow.so.2", RTLD_LAZY | RTLD_NOLOAD) != nullptr);
    }
    std::cout << ", result " << reinterpret_cast<float (*)()>(dlsym(plugin, "compute"))();
    dlclose(plugin);
  }
}
#endif
