// Taking a user's kernel through the suite.

#include "tilelife/verify.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "platform/shared_library.hpp"
#include "verify/investigate.hpp"
#include "verify/subjects.hpp"

namespace tilelife {
namespace {

using namespace detail::verifier;
using detail::fail;

/// A long run would start a one-generation program again and again, so it gets only the last step.
void skip_to_last_generation(Case& entry, const Settings& settings) {
  if (entry.generations == 1) return;
  entry.draw = [whole = entry, &settings](Shape size) {
    return settings.expected({whole.world, whole.draw(size), whole.generations - 1});
  };
  entry.name = fmt::format("generation {} of {}", entry.generations - 1, entry.name);
  entry.generations = 1;
}

std::string success_report(const std::vector<Case>& cases) {
  const auto [smallest, largest] =
      std::ranges::minmax_element(cases, {}, [](const Case& entry) { return entry.size.area(); });
  std::string sizes = fmt::format("{}x{}", largest->size.width, largest->size.height);
  sizes = smallest->size == largest->size
              ? "of " + sizes
              : fmt::format("from {}x{} to {}", smallest->size.width, smallest->size.height, sizes);
  const std::string world = describe(cases.front().world);
  const bool one_world =
      std::ranges::all_of(cases, [&](const Case& entry) { return describe(entry.world) == world; });
  return fmt::format(
      "OK: the kernel agrees with the reference{}\non {} {}, for up to {}.\n",
      one_world ? fmt::format(" ({})", world) : "", counted(cases.size(), "board"), sizes,
      counted(std::ranges::max_element(cases, {}, &Case::generations)->generations, "generation"));
}

Verdict run_suite(const Subject& subject, const Settings& settings) {
  std::vector<Case> cases =
      make_cases(settings, settings.world(), subject.costly ? Breadth::brief : Breadth::thorough);
  if (subject.costly && subject.single_generation && settings.boards.empty()) {
    for (Case& entry : cases) skip_to_last_generation(entry, settings);
  }
  const Checker checker(subject, settings);
  std::uint64_t runs = 0;
  try {
    for (const Case& entry : cases) {
      const Trial trial = entry.trial();
      for (std::uint64_t repeat = 0; repeat < settings.repeats; ++repeat, ++runs) {
        std::optional<Failure> failure = checker.check(trial);
        if (!failure) continue;
        Findings findings = investigate(checker, entry, std::move(*failure));
        findings.runs_passed = runs;
        return std::move(findings).verdict();
      }
      if (settings.progress) settings.progress(runs / settings.repeats, cases.size());
    }
  } catch (const Stopped&) {
    return Findings::stopped(runs).verdict();
  }
  return Findings{.report = success_report(cases), .runs_passed = runs}.verdict();
}

Subject callable_subject(const Kernel& kernel, const Settings& settings) {
  if (settings.isolated) return worker_subject([&kernel] { return kernel; }, settings);
  return {[&kernel](const Trial& trial) {
    return guarded_call(kernel, trial.board, trial.generations);
  }};
}

/// For the worker, which ends without unloading the library.
Kernel load_function(const std::filesystem::path& library, const std::string& name) {
  using Function = void(const void*, void*, std::size_t, std::size_t, std::uint64_t);
  auto* const function = reinterpret_cast<Function*>(detail::load_symbol(library, name));
  if (function == nullptr) {
    fail(ErrorKind::bad_input, "{} exports no function {}; in C++, declare it extern \"C\"",
         library.string(), detail::quote(name));
  }
  return [function](ConstCellView in, CellView out, std::uint64_t generations) {
    function(in.data(), out.data(), in.width(), in.height(), generations);
  };
}

void require_callable(bool is_set) {
  if (!is_set) fail(ErrorKind::bad_input, "the kernel to verify is an empty function");
}

}  // namespace

Verdict verify(const std::function<void(ConstCellView, CellView)>& kernel,
               const VerifyOptions& options) {
  require_callable(kernel != nullptr);
  const Kernel once = [&](ConstCellView in, CellView out, std::uint64_t) { kernel(in, out); };
  Subject subject = callable_subject(once, Settings::of(options));
  subject.single_generation = true;
  return run_suite(subject, Settings::of(options));
}

Verdict verify(const Kernel& kernel, const VerifyOptions& options) {
  require_callable(kernel != nullptr);
  return run_suite(callable_subject(kernel, Settings::of(options)), Settings::of(options));
}

Verdict verify_library(const std::filesystem::path& library, std::string_view function,
                       const VerifyOptions& options) {
  const auto load = [&] { return load_function(library, std::string(function)); };
  return run_suite(worker_subject(load, Settings::of(options)), Settings::of(options));
}

Verdict verify_program(std::string_view command, const VerifyOptions& options) {
  return run_suite(program_subject(command, Settings::of(options)), Settings::of(options));
}

}  // namespace tilelife
