#include "rule/notations.hpp"

#include <array>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace tilelife::detail {

std::optional<std::string_view> spelling_of_named_rule(std::string_view name) {
  static constexpr auto kNamed = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"2x2", "B36/S125"},
      {"34life", "B34/S34"},
      {"amoeba", "B357/S1358"},
      {"anneal", "B4678/S35678"},
      {"coagulations", "B378/S235678"},
      {"conway", "B3/S23"},
      {"conwaysgameoflife", "B3/S23"},
      {"conwayslife", "B3/S23"},
      {"coral", "B3/S45678"},
      {"dayandnight", "B3678/S34678"},
      {"daynight", "B3678/S34678"},
      {"diamoeba", "B35678/S5678"},
      {"dotlife", "B3/S023"},
      {"drylife", "B37/S23"},
      {"eightlife", "B3/S238"},
      {"flock", "B3/S12"},
      {"fredkin", "B1357/S02468"},
      {"gnarl", "B1/S1"},
      {"highlife", "B36/S23"},
      {"honeylife", "B38/S238"},
      {"life", "B3/S23"},
      {"lifewithoutdeath", "B3/S012345678"},
      {"livefreeordie", "B2/S0"},
      {"longlife", "B345/S5"},
      {"lowdeath", "B368/S238"},
      {"maze", "B3/S12345"},
      {"mazectric", "B3/S1234"},
      {"morley", "B368/S245"},
      {"move", "B368/S245"},
      {"pedestrianlife", "B38/S23"},
      {"pseudolife", "B357/S238"},
      {"replicator", "B1357/S1357"},
      {"seeds", "B2/S"},
      {"serviettes", "B234/S"},
      {"stains", "B3678/S235678"},
      {"tlife", "B3/S2-i34q"},
      {"vote", "B5678/S45678"},
      {"walledcities", "B45678/S2345"},
  });
  std::string bare = fold_spelling(name);
  std::erase_if(bare, [](char c) { return std::string_view("&'-_").find(c) != std::string::npos; });
  for (const auto& [known, spelling] : kNamed) {
    if (known == bare) return spelling;
  }
  return std::nullopt;
}

}  // namespace tilelife::detail
