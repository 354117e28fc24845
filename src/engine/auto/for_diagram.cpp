// The auto engine for rules that are diagrams.

#include "engine/backend.hpp"

namespace tilelife::detail {

std::unique_ptr<Backend> make_auto_for_diagram(Context& context, const BackendStart& start) {
  return context.topology.is_bounded() ? make_bytes_for_diagram(context, start)
                                       : make_reference_for_diagram(context, start);
}

}  // namespace tilelife::detail
