#include "platforms/jvm/runtime.hpp"

namespace tapsight {

std::string_view device_jar() {
  using namespace std::string_view_literals;
  return
#include "jvm_device.inc"
      ""sv;
}

}  // namespace tapsight
