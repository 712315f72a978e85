#include "base/os/module.hpp"

#include <dlfcn.h>

#include "base/os/process.hpp"

namespace tapsight {

Result<void*> load_module_symbol(const std::string& name, const char* function, std::string hint) {
  const Path folder = executable_path().parent_path();
  const Path in_build = folder / ("tapsight-" + name + ".so");
  const Path path =
      std::filesystem::exists(in_build) ? in_build : folder.parent_path() / "lib/tapsight" / in_build.filename();
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* found = module == nullptr ? nullptr : dlsym(module, function);
  if (found == nullptr) {
    return fail(Code::unsupported, fmt::format("{} needs a module that cannot be loaded: {}", name, dlerror()),
                std::move(hint));
  }
  return found;
}

}  // namespace tapsight
