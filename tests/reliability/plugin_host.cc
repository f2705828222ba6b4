// plugin_host PLUGIN: a program that does not link tfcpp. It opens the plugin twice, and says what that changes.
#include <dlfcn.h>

#include <filesystem>
#include <iostream>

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
