#pragma once

namespace tapsight {

/// The base of a class that is used through pointers: it has a virtual destructor, and cannot be copied.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

}  // namespace tapsight
