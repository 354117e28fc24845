// The members of Perturbation that copy fields. Its own folder lies below the kernels.

#include <memory>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/measures/number_rows.hpp"
#include "rule/diagram/builder.hpp"

namespace tilelife {

Perturbation& Perturbation::set_field(std::string_view name, ConstCellView probabilities) {
  detail::check_field_name(name);
  detail::check_view(probabilities);
  if (probabilities.empty()) {
    detail::PerturbationAccess::edit_fields(*this).erase(std::string(name));
    return *this;
  }
  if (detail::holds_bits(probabilities)) {
    detail::fail(ErrorKind::bad_input, "the field {} needs numbers, not bits", detail::quote(name));
  }
  const detail::Kernels& kernels = detail::kernels_for({});
  if (const auto misfit = find_misfit(kernels, probabilities, 1, /*are_whole=*/false)) {
    detail::fail(ErrorKind::bad_input,
                 "the field {} is {} at the cell ({}, {}), but a probability is from 0 to 1",
                 detail::quote(name), detail::number_at(probabilities, *misfit), misfit->x,
                 misfit->y);
  }
  auto field =
      std::make_shared<const detail::Field>(Size{probabilities.width(), probabilities.height()});
  const auto slice = kernels.counting->slice[static_cast<std::size_t>(probabilities.type())];
  for (std::int64_t y = 0; y < detail::cells_of(probabilities).bottom; ++y) {
    detail::for_each_adjacent_run(probabilities, {0, y}, probabilities.width(),
                                  [&](const void* elements, std::size_t x, std::size_t count) {
                                    slice(elements, count, field->row(y) + x / 64, field->pitch());
                                  });
  }
  detail::PerturbationAccess::edit_fields(*this)[std::string(name)] = std::move(field);
  return *this;
}

void Perturbation::read_field(std::string_view name, CellView out) const {
  const detail::Field& field = *detail::PerturbationAccess::field(*this, name);
  detail::check_view(out);
  if ((out.type() != CellType::float32 && out.type() != CellType::float64) ||
      field.size() != Size{out.width(), out.height()}) {
    detail::fail(ErrorKind::bad_input, "the field {} needs an array of {}x{} floats",
                 detail::quote(name), field.size().width, field.size().height);
  }
  detail::with_cell_type(out.type(), [&]<class T>(T /*zero*/) {
    for (std::int64_t y = 0; y < detail::cells_of(out).bottom; ++y) {
      for (std::int64_t x = 0; x < detail::cells_of(out).right; ++x) {
        const double value = static_cast<double>(field.at({x, y})) / detail::Field::kOne;
        detail::store_element(detail::address_of(out, {x, y}), static_cast<T>(value));
      }
    }
  });
}

}  // namespace tilelife
