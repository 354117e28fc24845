// What stands in for the folder gpu in a build that leaves it out.

#ifdef TILELIFE_WITHOUT_GPU

#include "base/fail.hpp"
#include "engine/backend.hpp"
#include "tilelife/machine.hpp"

namespace tilelife {

std::vector<std::string> available_devices() { return {}; }

std::unique_ptr<detail::Backend> detail::make_gpu_backend(Context& /*context*/,
                                                          const BackendStart& /*start*/) {
  fail(ErrorKind::unsupported,
       "this build has no gpu engine; install the OpenCL C++ headers, and build again with "
       "-DTILELIFE_BUILD_GPU=ON");
}

}  // namespace tilelife

#endif
